import { join } from 'node:path'
import { CallsignError } from '../../src-shared/errors.ts'
import { RUN_FILE } from '../../src-shared/running.ts'
import type { Store } from '../store/store.ts'
import { userEnvironment } from '../system/environment.ts'
import { expandPath, requireFolder } from '../system/files.ts'
import { setupInvocation } from '../system/platform/shells.ts'
import { shellFacts } from '../system/programs.ts'
import type { GitScope } from './origin.ts'
import type { WorktreeRecord } from './record.ts'
import { commandIn, isTrustedFor, trustFor } from './trusted-commands.ts'

interface RunCommand {
  /** The file that has it, or that could. */
  path: string
  command?: string
  trusted: boolean
}

export async function checkoutToRun(
  { checkouts, environmentKnown }: Pick<GitScope, 'checkouts' | 'environmentKnown'>,
  cwd: string,
): Promise<WorktreeRecord> {
  const folder = expandPath(cwd)
  requireFolder(folder, '')
  await environmentKnown
  const checkout = await checkouts.ownership.find(folder)
  if (checkout?.state === 'present' && checkout.role !== 'bare') return checkout
  throw new CallsignError('NOT_A_REPOSITORY', `${folder} is not in a git checkout, so it has no Run command.`)
}

/** A worktree's own, or else that of the checkout that it came from, where the file need not be committed. */
export async function runCommandOf(
  store: Store,
  { path, source, project, gitDir }: WorktreeRecord,
): Promise<RunCommand> {
  for (const folder of new Set([path, source ?? project, project])) {
    const file = join(folder, RUN_FILE)
    const command = await commandIn(file)
    if (command !== undefined) return { path: file, command, trusted: isTrustedFor('run', store, gitDir, command) }
  }
  return { path: join(project, RUN_FILE), trusted: false }
}

/** What runs the command as it is now. `agreed` is the text that the user was shown, or true for whatever it is. */
export async function trustedRunArgv(
  store: Store,
  checkout: WorktreeRecord,
  agreed?: true | string,
): Promise<string[]> {
  const { path, command, trusted } = await runCommandOf(store, checkout)
  if (command === undefined)
    throw new CallsignError('NOT_FOUND', `This repository has no Run command. Write one in ${path}.`)
  if (agreed === true || agreed === command) trustFor('run', store, checkout.gitDir, command)
  else if (!trusted) {
    const message = `The command in ${path} runs only once the user has agreed to it, in the window or with \`callsign run --trust\`:\n${command}`
    throw new CallsignError('UNAUTHORIZED', message)
  }
  const { file, args } = setupInvocation(process.platform, command, shellFacts(userEnvironment(process.env)))
  return [file, ...args]
}
