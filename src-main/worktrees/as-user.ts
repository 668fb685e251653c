import stripAnsi from 'strip-ansi'
import { CallsignError } from '../../src-shared/errors.ts'
import { gitFailure, LIMIT_MS, runGit } from './git.ts'
import type { Origin } from './repository.ts'

/** A hook can run a whole test suite, and its end says the most. */
const MAX_OUTPUT = 64 * 1024

/** Runs a command that may call the user's hooks or signing program, and returns all that was printed. */
export async function gitAsUser(
  { callerEnv, signal }: Pick<Origin, 'callerEnv' | 'signal'>,
  folder: string,
  args: string[],
  { input, ifItFails }: { input?: string; ifItFails?: string | ((output: string) => string) } = {},
): Promise<string> {
  const result = await runGit(folder, args, { limitMs: LIMIT_MS.work, callerEnv, signal, input, endsGently: true })
  const output = stripAnsi(result.stderr + result.stdout)
    .trim()
    .slice(-MAX_OUTPUT)
  if (result.code === 0) return output
  const opening = typeof ifItFails === 'function' ? ifItFails(output) : ifItFails
  const message = opening === undefined ? gitFailure(args, result).message : `${opening}\n${output}`.trim()
  throw new CallsignError('GIT_FAILED', message, { output })
}
