import { spawn } from 'node:child_process'
import { CallsignError, messageOf } from '../../src-shared/errors.ts'
import { userEnvironment, type Environment } from '../system/environment.ts'
import { findProgram } from '../system/programs.ts'
import { AS_TREE, endChild, spawnTethered } from '../system/tethered.ts'
import { problemWithGit } from './git-version.ts'

export const LIMIT_MS = {
  /** For what reads only git's own files. */
  question: 10_000,
  /** For what walks or writes a whole checkout. */
  work: 10 * 60_000,
}

/** How long git gets to close its output once it has been killed, or has exited. */
const END_MS = 1000

/** A hook or a shell inside another repository exports these, and they would send git there. */
const REDIRECTS = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|PREFIX|NAMESPACE|\w+_PATHSPECS)$/

/** Where git runs. A checkout that has been moved aside is reached by naming both of its halves. */
export type Place = string | { gitDir: string; workTree: string }

export interface GitOptions {
  input?: string
  limitMs?: number
  /** The caller's variables, for hooks. */
  callerEnv?: Environment
  env?: Environment
  /** As `key=value`, over the user's config. */
  config?: string[]
  /** It also ends git if the core is killed. */
  signal?: AbortSignal
  /** With `signal`: git is asked to end before it is killed, so that it leaves no lock in the user's checkout. */
  endsGently?: boolean
}

export interface GitResult {
  code: number
  stdout: string
  stderr: string
}

function environmentFor({ callerEnv, env }: GitOptions): Environment {
  const user = Object.entries(userEnvironment(process.env, callerEnv)).filter(([key]) => !REDIRECTS.test(key))
  // With no optional locks a look never writes the index, so it neither trips up the user's git nor looks like a change.
  return { ...Object.fromEntries(user), GIT_OPTIONAL_LOCKS: '0', GIT_TERMINAL_PROMPT: '0', LANGUAGE: 'en', ...env }
}

/** Runs git to its end, whatever its exit code. It throws only when git gave no answer. */
export function runGit(place: Place, args: string[], options: GitOptions = {}): Promise<GitResult> {
  const { input = '', config = [], limitMs = LIMIT_MS.question, signal, endsGently } = options
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted()
    const env = environmentFor(options)
    const at =
      typeof place === 'string'
        ? ['-C', place]
        : ['-C', place.workTree, `--git-dir=${place.gitDir}`, `--work-tree=${place.workTree}`]
    const file = findProgram('git', '/', env, 'Install git to use worktrees.')
    const argv = [...at, ...['core.fsmonitor=false', ...config].flatMap((setting) => ['-c', setting]), ...args]
    const child = signal ? spawnTethered(file, argv, { env, endsGently }) : spawn(file, argv, { ...AS_TREE, env })

    const output = { stdout: '', stderr: '' }
    for (const name of ['stdout', 'stderr'] as const) {
      child[name].setEncoding('utf8').on('data', (text: string) => (output[name] += text))
    }
    let failure: unknown
    const end = (why: unknown): void => {
      failure = why
      endChild(child, endsGently ? 'SIGTERM' : 'SIGKILL')
      // One that is stuck on a dead disk never exits.
      setTimeout(() => finish(null), END_MS).unref()
    }
    const onAbort = (): void => end(signal?.reason)
    const timer = setTimeout(() => end(failed(`git ${args[0]} gave no answer in ${limitMs / 1000} s.`)), limitMs)
    const finish = (code: number | null): void => {
      clearTimeout(timer)
      signal?.removeEventListener('abort', onAbort)
      if (failure === undefined && code !== null) resolve({ code, ...output })
      else reject(failure ?? failed(`git ${args[0]} was killed.`))
    }
    signal?.addEventListener('abort', onAbort)
    child.on('close', finish)
    // A hook can leave a server running that holds git's output open.
    if (signal) child.on('exit', (code) => setTimeout(() => finish(code), END_MS).unref())
    child.on('error', (error) => {
      failure = failed(`git could not be run: ${messageOf(error)}`)
      finish(null)
    })
    child.stdin.on('error', () => undefined).end(input)
  })
}

function failed(message: string): CallsignError {
  return new CallsignError('GIT_FAILED', message)
}

export function lastWordsOf({ stderr }: GitResult): string {
  const lines = stderr.split('\n').filter((line) => /\S/.test(line) && !/^(hint:|Preparing worktree)/.test(line))
  return lines.slice(-3).join(' ').slice(-1000)
}

/** Git's own words for these name only the filter that failed. */
const FILTER_FAULTS: [sign: RegExp, cause: string][] = [
  [/git-crypt.*Unable to open key file/, 'git-crypt has no key there. Run `git-crypt unlock` in the main checkout.'],
  [
    /git-crypt.*(not found|No such file)/,
    'This repository needs git-crypt, which is not installed or not on the PATH.',
  ],
]

export function gitFailure(args: string[], result: GitResult): CallsignError {
  const command = args.slice(0, args[0] === 'worktree' ? 2 : 1).join(' ')
  const cause = FILTER_FAULTS.find(([sign]) => sign.test(result.stderr))?.[1] ?? lastWordsOf(result)
  return failed(`git ${command} failed: ${cause || `it exited with code ${result.code}.`}`)
}

const enoughFor = new Set<string | undefined>()

/** A git that is too old is asked again each time, since it may have been updated. See `problemWithGit`. */
export async function requireRecentGit(folder: string, least?: string, what?: string): Promise<void> {
  if (enoughFor.has(least)) return
  const problem = problemWithGit(await git(folder, ['--version']), least, what)
  if (problem !== undefined) throw failed(problem)
  enoughFor.add(least)
}

/** What git printed, without the last line end. Any exit code but 0 is thrown with git's own words. */
export async function git(place: Place, args: string[], options?: GitOptions): Promise<string> {
  const result = await runGit(place, args, options)
  if (result.code !== 0) throw gitFailure(args, result)
  return result.stdout.replace(/\n$/, '')
}

/** For a command whose exit code 1 means "no" or "none". */
export async function gitIfAny(place: Place, args: string[], options?: GitOptions): Promise<string | undefined> {
  const result = await runGit(place, args, options)
  if (result.code > 1) throw gitFailure(args, result)
  return result.code === 0 ? result.stdout.replace(/\n$/, '') : undefined
}

export function fieldsOf(output: string | undefined, separator: string = '\0'): string[] {
  return output?.split(separator).filter((field) => field !== '') ?? []
}

/** Undefined when the name means no commit. */
export function commitOf(place: Place, name: string): Promise<string | undefined> {
  return gitIfAny(place, ['rev-parse', '--verify', '--quiet', '--end-of-options', `${name}^{commit}`])
}

export async function contains(place: Place, commit: string, earlier: string): Promise<boolean> {
  return (await gitIfAny(place, ['merge-base', '--is-ancestor', earlier, commit])) !== undefined
}
