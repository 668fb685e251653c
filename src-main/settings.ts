import { parse, printParseErrorCode, type ParseError } from 'jsonc-parser'
import { readFileSync, writeFileSync } from 'node:fs'
import { z } from 'zod'
import { messageOf, systemCodeOf } from '../src-shared/errors.ts'
import { isMissing } from './files.ts'
import { logError } from './log.ts'

const FIRST_FILE = `// Callsign's settings. Comments are allowed, and a change applies at once.
{
  "naming": {
    // Ask each conversation's own agent for a short title, after its first prompt.
    // This is one small request on your own plan or API key, and at most three if it fails.
    "generate": true,
  },
  "worktrees": {
    // Where new worktrees go. Without this, each repository's are in a folder beside it.
    // "folder": "~/worktrees",
  },
}
`

const file = z.object({
  naming: z.object({ generate: z.boolean().optional() }).optional(),
  'naming.generate': z.boolean().optional(),
  worktrees: z.object({ folder: z.string().min(1).optional() }).optional(),
  'worktrees.folder': z.string().min(1).optional(),
})

export interface SettingValues {
  generateNames: boolean
  worktreeFolder?: string
}

/** `settings.json`, read when a value is needed. */
export class Settings {
  readonly #path: string
  /** A file that has never been readable may be one that says no, so nothing is spent meanwhile. */
  #lastGood: SettingValues = { generateNames: false }
  #lastProblem: string | undefined

  constructor(path: string) {
    this.#path = path
    try {
      writeFileSync(path, FIRST_FILE, { flag: 'wx' })
    } catch (error) {
      if (systemCodeOf(error) !== 'EEXIST') throw error
    }
    this.read()
  }

  /** A file with a fault in it leaves the last good values in force. */
  read(): SettingValues {
    try {
      const values = parseSettings(readFileSync(this.#path, 'utf8'))
      this.#lastGood = {
        generateNames: values['naming.generate'] ?? values.naming?.generate ?? true,
        worktreeFolder: values['worktrees.folder'] ?? values.worktrees?.folder,
      }
      this.#lastProblem = undefined
    } catch (error) {
      if (isMissing(error)) return (this.#lastGood = { generateNames: true })
      if (messageOf(error) !== this.#lastProblem) logError(`reading ${this.#path}`, messageOf(error))
      this.#lastProblem = messageOf(error)
    }
    return this.#lastGood
  }
}

function parseSettings(source: string): z.infer<typeof file> {
  const text = source.replace(/^\uFEFF/, '')
  const errors: ParseError[] = []
  const json: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true })
  const [fault] = errors
  if (fault)
    throw new Error(`${printParseErrorCode(fault.error)} on line ${text.slice(0, fault.offset).split('\n').length}`)
  const parsed = file.safeParse(json ?? {})
  if (!parsed.success) throw new Error(z.prettifyError(parsed.error))
  return parsed.data
}
