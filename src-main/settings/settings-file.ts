import {
  applyEdits,
  findNodeAtLocation,
  getNodeValue,
  modify,
  parseTree,
  printParseErrorCode,
  type Node,
  type ParseError,
} from 'jsonc-parser'
import { numeralFault } from '../../src-shared/numerals.ts'
import { faultOf } from '../../src-shared/setting-faults.ts'
import { isGroup, nestedAt, settingAt } from '../../src-shared/setting-paths.ts'
import { settingsSchema, type SettingValues } from '../../src-shared/settings.ts'

/* The text of settings.json. A key can be written nested, or with dots as in "naming.generate". */

type Json = Record<string, unknown>

const STRING_OR_COMMENT = /"(?:\\.|[^"\\])*"|\/\/.*|\/\*[^]*?\*\//g

function lineOf(text: string, offset: number): number {
  return text.slice(0, offset).split('\n').length
}

function treeOf(text: string): Node | undefined {
  const errors: ParseError[] = []
  const tree = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true })
  const [fault] = errors
  if (!fault) return tree && withoutDuplicates(text, tree)
  const words = printParseErrorCode(fault.error).replace(/(?<=.)[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`)
  throw new Error(`${words} on line ${lineOf(text, fault.offset)}`)
}

/** Of two with one key the reader would take the last, and a save would change the first. */
function withoutDuplicates(text: string, node: Node): Node {
  const keys = new Set<unknown>()
  for (const child of node.children ?? []) {
    const key: unknown = child.type === 'property' ? child.children?.[0]?.value : child
    if (keys.has(key)) throw new Error(`"${String(key)}" comes a second time on line ${lineOf(text, child.offset)}`)
    keys.add(key)
    withoutDuplicates(text, child)
  }
  return node
}

/** The top-level keys with dots that set something inside `path`. */
function dottedWithin(tree: Node | undefined, path: (string | number)[]): string[] {
  const keys = tree?.type === 'object' ? Object.keys(getNodeValue(tree) as Json) : []
  return keys.filter((key) => key.startsWith(`${path.join('.')}.`))
}

function withDotsExpanded(json: unknown): unknown {
  if (!isGroup(json)) return json
  const dotted = Object.entries(json).filter(([key]) => key.includes('.'))
  return dotted.reduce<unknown>((all, [key, value]) => nestedAt(all, key.split('.'), value), json)
}

/** Each way to write the path: nested, or with its first parts joined by dots. The last that is there wins. */
function spellingsOf(path: (string | number)[]): (string | number)[][] {
  return path.map((_, index) => [path.slice(0, index + 1).join('.'), ...path.slice(index + 1)])
}

/** Each key in the file, outermost first, with its full path and the node of its value. */
function propertiesIn(group: Node | undefined, above: string[] = []): { path: string[]; node: Node }[] {
  return (group?.type === 'object' ? (group.children ?? []) : []).flatMap(({ children: [key, node] = [] }) => {
    const name = String(key?.value)
    const path = above.length === 0 ? name.split('.') : [...above, name]
    return node ? [{ path, node }, ...propertiesIn(node, path)] : []
  })
}

/** Throws what is wrong, with its line. */
export function parseSettings(source: string): SettingValues {
  const text = source.replace(/^\uFEFF/, '')
  const tree = treeOf(text)
  const refusal = (place: (string | number)[], node: Node | undefined, fault: string): Error =>
    new Error(`${place.join('.') || 'The file'} on line ${lineOf(text, node?.offset ?? 0)} ${fault}`)
  const { data, error } = settingsSchema.safeParse(withDotsExpanded(tree ? getNodeValue(tree) : {}))
  if (!data) {
    const [issue] = error.issues
    const place = issue?.path.filter((part) => typeof part !== 'symbol') ?? []
    const spellings = [...dottedWithin(tree, place).map((key) => [key]), ...spellingsOf(place)]
    const node = tree && spellings.flatMap((spelling) => findNodeAtLocation(tree, spelling) ?? []).at(-1)
    throw refusal(place, node, issue ? faultOf(issue) : 'is not valid')
  }
  for (const { path, node } of propertiesIn(tree)) {
    const fault = numeralFault(text.slice(node.offset, node.offset + node.length))
    if (fault && settingAt(data, path) !== undefined) throw refusal(path, node, fault)
  }
  return data
}

/** The keys that had no part in `values`, each with its line. Of a whole unknown group, only the group. */
export function unknownKeys(source: string, values: SettingValues): string[] {
  const text = source.replace(/^\uFEFF/, '')
  const unknown = propertiesIn(treeOf(text)).filter(({ path }) => settingAt(values, path) === undefined)
  return unknown
    .filter(({ node }) => !unknown.some((group) => group.node === node.parent?.parent))
    .map(({ path, node }) => `"${path.join('.')}" on line ${lineOf(text, node.parent?.offset ?? 0)}`)
}

/** The text with one value set, or with undefined taken out. Comments and the rest stay as they are. */
export function withSetting(source: string, path: string[], value: unknown): string {
  const text = source.replace(/^\uFEFF/, '')
  const tree = treeOf(text)
  const spellings = [...spellingsOf(path), ...(value === undefined ? dottedWithin(tree, path).map((key) => [key]) : [])]
  const written = spellings.findLast((spelling) => tree && findNodeAtLocation(tree, spelling))
  const property = tree && written && findNodeAtLocation(tree, written)?.parent
  const lifted = property ? withCommentsLifted(text, property) : text
  if (lifted !== text) return withSetting(lifted, path, value)
  if (value === undefined) return property ? withSetting(withoutProperty(text, property), path, value) : text
  const formattingOptions = { insertSpaces: true, tabSize: 2 }
  // First among its siblings, since after the last it would come between that one and its comment.
  return applyEdits(text, modify(text, written ?? path, value, { formattingOptions, getInsertionIndex: () => 0 }))
}

/** Moves the comments that are inside a property to just before it, where they outlive its value. */
function withCommentsLifted(text: string, { offset, length }: Node): string {
  const indent = /[ \t]*$/.exec(text.slice(0, offset))?.[0] ?? ''
  let comments = ''
  const bare = text.slice(offset, offset + length).replace(STRING_OR_COMMENT, (token) => {
    if (token.startsWith('"')) return token
    comments += `${token}\n${indent}`
    return ''
  })
  return text.slice(0, offset) + comments + bare + text.slice(offset + length)
}

/** The library's own removal takes the neighbouring comments too. */
function withoutProperty(text: string, { offset, length }: Node): string {
  const after = text.slice(offset + length).replace(/^((?:\s|\/\/.*\r?\n|\/\*(?:(?!\*\/)[^])*\*\/)*),/, '$1')
  const before = text.slice(0, offset)
  return /^[ \t]*\r?\n/.test(after) ? before.replace(/\r?\n[ \t]*$/, '') + after.replace(/^[ \t]*/, '') : before + after
}
