import { once } from 'node:events'
import { text } from 'node:stream/consumers'
import { stripVTControlCharacters } from 'node:util'
import type { z } from 'zod'
import { CallsignError } from '../../../src-shared/errors.ts'
import { parseJson } from '../../../src-shared/json.ts'
import { userEnvironment, type Environment } from '../../system/environment.ts'
import { findProgram } from '../../system/programs.ts'
import { endChild, spawnTethered } from '../../system/tethered.ts'

const LIMIT_MS = 60_000
/** See `gh help exit-codes`. */
const NEEDS_LOGIN = 4

/** These would send it to another repository than the folder's, or put more than its answer in its output. */
const UNWANTED = /^(GIT_(DIR|WORK_TREE|COMMON_DIR)|GH_(FORCE_TTY|DEBUG)|DEBUG|CLICOLOR_FORCE)$/

export interface GhPlace {
  /** Any folder of the repository. gh chooses the one on GitHub from its remotes. */
  cwd: string
  signal: AbortSignal
  callerEnv?: Environment
}

/** Runs the user's own gh, which alone knows their login. It has no terminal, and so never prompts. */
export async function gh({ cwd, signal, callerEnv }: GhPlace, args: string[], input: string = ''): Promise<string> {
  const user = Object.entries(userEnvironment(process.env, callerEnv)).filter(([key]) => !UNWANTED.test(key))
  const env = { ...Object.fromEntries(user), GH_PROMPT_DISABLED: '1', GH_NO_UPDATE_NOTIFIER: '1', NO_COLOR: '1' }
  const remedy = 'A pull request needs the GitHub CLI: install it from https://cli.github.com, and run `gh auth login`.'
  const file = findProgram('gh', '/', env, remedy)
  const command = `gh ${args.slice(0, 2).join(' ')}`
  signal.throwIfAborted()
  const child = spawnTethered(file, args, { cwd, env })
  child.stdin.on('error', () => undefined).end(input)
  const limit = AbortSignal.timeout(LIMIT_MS)
  const closed = once(child, 'close', { signal: AbortSignal.any([signal, limit]) }) as Promise<[number | null]>
  const [[code], stdout, stderr] = await Promise.all([closed, text(child.stdout), text(child.stderr)]).catch(
    (error: unknown) => {
      endChild(child, 'SIGKILL')
      signal.throwIfAborted()
      throw limit.aborted ? failed(`${command} gave no answer in ${LIMIT_MS / 1000} s.`) : error
    },
  )
  if (code === 0) return stdout
  if (code === NEEDS_LOGIN) throw failed('gh is not logged in. Run `gh auth login` in a terminal.')
  const words = stripVTControlCharacters(stderr).replace(/\s+/g, ' ').trim().slice(0, 500)
  throw failed(`${command} failed: ${words || `it exited with code ${code}.`}`)
}

export async function ghJson<T>(place: GhPlace, args: string[], schema: z.ZodType<T>): Promise<T> {
  const answer = schema.safeParse(parseJson(await gh(place, args)))
  if (!answer.success) throw failed(`Callsign cannot read what gh ${args.slice(0, 2).join(' ')} printed.`)
  return answer.data
}

function failed(message: string): CallsignError {
  return new CallsignError('GH_FAILED', message)
}
