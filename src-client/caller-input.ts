import { resolve } from 'node:path'
import type { InputOf, OperationName } from '../src-shared/contract/operations.ts'

/** What a caller has that its arguments leave out. */
export interface CallerPlace {
  cwd: string
  env: Record<string, string>
}

export function placeOfThisProcess(): CallerPlace {
  const env = process.env as Record<string, string>
  try {
    return { cwd: process.cwd(), env }
  } catch {
    // A shell stays in a worktree that has been removed, and the core still knows that folder's repository.
    return { cwd: env['PWD'] ?? '.', env }
  }
}

const inRepository = <T extends { cwd?: string }>(given: T, { cwd }: CallerPlace): T => ({
  ...given,
  cwd: resolve(cwd, given.cwd ?? '.'),
})

const inRepositoryAsCaller = <T extends { cwd?: string }>(given: T, place: CallerPlace): T => ({
  ...inRepository(given, place),
  env: place.env,
})

const inPaneOrRepository = <T extends { target?: string; cwd?: string }>(given: T, place: CallerPlace): T =>
  given.target === undefined || given.cwd !== undefined ? inRepository(given, place) : given

const ADDITIONS: { [N in OperationName]?: (given: InputOf<N>, place: CallerPlace) => InputOf<N> } = {
  spawn(given, place) {
    const keepsItsFolder = given.resume !== undefined && given.cwd === undefined
    return keepsItsFolder ? { ...given, env: place.env } : inRepositoryAsCaller(given, place)
  },
  fork: (given, { cwd, env }) => ({ ...given, env, cwd: given.cwd && resolve(cwd, given.cwd) }),
  start: (given, { cwd }) => ({ ...given, cwd: given.cwd && resolve(cwd, given.cwd) }),
  focus: (given) => ({ ...given, reveal: true }),
  // To a person or an agent, a project is any folder. To the operation it is exactly one of the sidebar's.
  history: ({ project, ...given }, { cwd, env }) => ({
    ...given,
    env,
    folder: project === undefined ? undefined : resolve(cwd, project),
    catchUp: true,
  }),
  import: (given, { cwd }) => ({ ...given, files: given.files.map((file) => resolve(cwd, file)) }),
  compare: inRepositoryAsCaller,
  changes: inPaneOrRepository,
  run: (given, place) => ({ ...inPaneOrRepository(given, place), env: place.env }),
  worktreeCommit: inRepositoryAsCaller,
  worktreeFinish: inRepositoryAsCaller,
  worktreePullRequest: inRepositoryAsCaller,
  worktreeUnfinish: inRepositoryAsCaller,
  worktreeList: inRepository,
  worktreeRemove: inRepository,
  worktreeRestore: inRepositoryAsCaller,
  worktreeForget: inRepository,
}

/** A command's or a tool's arguments, with what only its caller knows, such as its folder. The core checks them. */
export function callerInput<N extends OperationName>(op: N, args: object, place: CallerPlace): InputOf<N> {
  const given = args as InputOf<N>
  return ADDITIONS[op]?.(given, place) ?? given
}
