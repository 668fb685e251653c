import {
  applyEdits,
  findNodeAtLocation,
  modify,
  parseTree,
  getNodeValue,
  printParseErrorCode,
  type Node,
  type ParseError,
} from 'jsonc-parser'
import { settingsSchema, type SettingValues } from '../src-shared/settings.ts'

/* The text of settings.json. A key can be written nested, or with dots as in "naming.generate". */

type Json = Record<string, unknown>

const isObject = (value: unknown): value is Json => typeof value === 'object' && value !== null && !Array.isArray(value)

function lineOf(text: string, offset: number): number {
  return text.slice(0, offset).split('\n').length
}

function treeOf(text: string): Node | undefined {
  const errors: ParseError[] = []
  const tree = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true })
  const [fault] = errors
  if (!fault) return tree
  const words = printParseErrorCode(fault.error).replace(/(?<=.)[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`)
  throw new Error(`${words} on line ${lineOf(text, fault.offset)}`)
}

function withDotsExpanded(json: unknown): unknown {
  if (!isObject(json)) return json
  const put = (into: unknown, [key, ...rest]: string[], value: unknown): unknown => {
    const object = isObject(into) ? into : {}
    return key === undefined ? value : { ...object, [key]: put(object[key], rest, value) }
  }
  const dotted = Object.entries(json).filter(([key]) => key.includes('.'))
  return dotted.reduce<unknown>((all, [key, value]) => put(all, key.split('.'), value), json)
}

/** Each way to write the path: nested, or with its first parts joined by dots. The last that is there wins. */
function spellingsOf(path: (string | number)[]): (string | number)[][] {
  return path.map((_, index) => [path.slice(0, index + 1).join('.'), ...path.slice(index + 1)])
}

/** Throws what is wrong, with its line. */
export function parseSettings(source: string): SettingValues {
  const text = source.replace(/^\uFEFF/, '')
  const tree = treeOf(text)
  const { data, error } = settingsSchema.safeParse(withDotsExpanded(tree ? getNodeValue(tree) : {}))
  if (data) return data
  const { path = [], message = '' } = error.issues[0] ?? {}
  const place = path.filter((part) => typeof part !== 'symbol')
  const node =
    tree &&
    spellingsOf(place)
      .flatMap((spelling) => findNodeAtLocation(tree, spelling) ?? [])
      .at(-1)
  throw new Error(`${place.join('.') || 'The file'} on line ${lineOf(text, node?.offset ?? 0)}: ${message}`)
}

/** The text with one value set, or with undefined taken out. Comments and the rest stay as they are. */
export function withSetting(source: string, path: string[], value: unknown): string {
  const text = source.replace(/^\uFEFF/, '')
  const tree = treeOf(text)
  const written = spellingsOf(path).findLast((spelling) => tree && findNodeAtLocation(tree, spelling))
  if (tree && value === undefined) return written ? withoutProperty(text, tree, written) : text
  const formattingOptions = { insertSpaces: true, tabSize: 2 }
  // First among its siblings, since after the last it would come between that one and its comment.
  return applyEdits(text, modify(text, written ?? path, value, { formattingOptions, getInsertionIndex: () => 0 }))
}

/** The library's own removal takes the neighbouring comments too. */
function withoutProperty(text: string, tree: Node, path: (string | number)[]): string {
  const { offset = 0, length = 0 } = findNodeAtLocation(tree, path)?.parent ?? {}
  const after = text.slice(offset + length).replace(/^((?:\s|\/\/.*\n|\/\*[^]*?\*\/)*?),/, '$1')
  const before = text.slice(0, offset)
  return /^[ \t]*\r?\n/.test(after) ? before.replace(/\r?\n[ \t]*$/, '') + after.replace(/^[ \t]*/, '') : before + after
}
