import { resolve } from 'node:path'
import type { InputOf, OperationName } from '../src-shared/contract/operations.ts'

const env = process.env as Record<string, string>

/** A shell stays in a worktree that has been removed, and the core still knows that folder's repository. */
function currentFolder(): string {
  try {
    return process.cwd()
  } catch {
    return env['PWD'] ?? '.'
  }
}

const inRepository = <T extends { cwd?: string }>(given: T): T => ({
  ...given,
  cwd: resolve(currentFolder(), given.cwd ?? '.'),
})

const inRepositoryAsCaller = <T extends { cwd?: string }>(given: T): T => ({ ...inRepository(given), env })

const inPaneOrRepository = <T extends { target?: string; cwd?: string }>(given: T): T =>
  given.target === undefined || given.cwd !== undefined ? inRepository(given) : given

const ADDITIONS: { [N in OperationName]?: (given: InputOf<N>) => InputOf<N> } = {
  spawn({ cwd, ...given }) {
    const keepsItsFolder = given.resume !== undefined && cwd === undefined
    return { ...given, env, cwd: keepsItsFolder ? undefined : resolve(cwd ?? '.') }
  },
  fork: (given) => ({ ...given, env, cwd: given.cwd && resolve(given.cwd) }),
  start: (given) => ({ ...given, cwd: given.cwd && resolve(given.cwd) }),
  focus: (given) => ({ ...given, reveal: true }),
  // To a person or an agent, a project is any folder. To the operation it is exactly one of the sidebar's.
  history: ({ project, ...given }) => ({
    ...given,
    env,
    folder: project === undefined ? undefined : resolve(project),
    catchUp: true,
  }),
  import: (given) => ({ ...given, files: given.files.map((file) => resolve(file)) }),
  compare: inRepositoryAsCaller,
  changes: inPaneOrRepository,
  run: (given) => ({ ...inPaneOrRepository(given), env }),
  worktreeCommit: inRepositoryAsCaller,
  worktreeFinish: inRepositoryAsCaller,
  worktreePullRequest: inRepositoryAsCaller,
  worktreeUnfinish: inRepositoryAsCaller,
  worktreeList: inRepository,
  worktreeRemove: inRepository,
  worktreeRestore: inRepositoryAsCaller,
  worktreeForget: inRepository,
}

/** A command's or a tool's arguments, with what only this process knows, such as its folder. The core checks them. */
export function callerInput<N extends OperationName>(op: N, args: object): InputOf<N> {
  const given = args as InputOf<N>
  return ADDITIONS[op]?.(given) ?? given
}
