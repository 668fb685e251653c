import type { ChildProcessWithoutNullStreams } from 'node:child_process'
import { once } from 'node:events'
import { stripVTControlCharacters } from 'node:util'
import { toTitle } from '../../src-shared/automatic-names.ts'
import { endChild, spawnTethered } from '../system/tethered.ts'
import type { OneShot } from './titles.ts'

/** More than any title, or any list of settings that is asked for. */
const MAX_OUTPUT_LENGTH = 1024 * 1024

/** An error's cause can take several lines. */
function lastWords(stderr: string): string {
  const lines = stripVTControlCharacters(stderr).trim().split('\n')
  const errorAt = lines.findLastIndex((line) => /^error\b/i.test(line))
  return toTitle(lines.slice(errorAt).join(' ')) ?? ''
}

/**
 * Starts the CLI, and ends it and all that it started once `talk` has finished, the signal fires or the core dies.
 * If it exits first, that fails with its last words.
 */
export async function withCli<T>(
  { file, cwd, env, signal }: OneShot,
  args: string[],
  talk: (child: ChildProcessWithoutNullStreams) => Promise<T | undefined>,
): Promise<T> {
  signal.throwIfAborted()
  const child = spawnTethered(file, args, { cwd, env })
  let stderr = ''
  child.stderr.setEncoding('utf8').on('data', (text: string) => (stderr = (stderr + text).slice(-4096)))
  child.stdin.on('error', () => undefined)
  const closed = once(child, 'close', { signal })
  const fail = async (): Promise<never> => {
    const [code] = (await closed) as [number | null]
    throw new Error(`It exited with code ${code}. ${lastWords(stderr)}`.trim())
  }
  const interrupted = closed.then(() => new Promise<never>(() => undefined))
  try {
    return (await Promise.race([talk(child), interrupted])) ?? (await fail())
  } catch (error) {
    throw signal.aborted ? signal.reason : error
  } finally {
    endChild(child, signal.aborted ? 'SIGKILL' : 'SIGTERM')
  }
}

/**
 * Runs the CLI to its end. The input goes on stdin, where it can be neither a flag nor seen by `ps`.
 * `errorIn` is for a CLI that reports a failure on stdout.
 */
export function runCli(
  run: OneShot,
  args: string[],
  input: string = '',
  errorIn?: (stdout: string) => string | undefined,
): Promise<string> {
  return withCli(run, args, async (child) => {
    let stdout = ''
    child.stdout
      .setEncoding('utf8')
      .on('data', (text: string) => (stdout = (stdout + text).slice(0, MAX_OUTPUT_LENGTH)))
    child.stdin.end(input)
    const [code] = (await once(child, 'close')) as [number | null]
    const error = toTitle(errorIn?.(stdout) ?? '')
    if (error !== undefined) throw new Error(error)
    return code === 0 ? stdout : undefined
  })
}

/** Fenced, so that a small model titles the request and does not obey it. */
export function asRequest(prompt: string): string {
  return `<request>\n${prompt}\n</request>`
}
