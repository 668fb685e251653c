import { join } from 'node:path'
import { SETUP_FILE } from '../../src-shared/worktrees.ts'
import { isFolder } from '../system/files.ts'
import type { WorktreeRecords } from './table.ts'
import { commandIn, isTrustedFor } from './trusted-commands.ts'

export interface Setup {
  command: string
  /** The new worktree. */
  cwd: string
  /** The checkout that it was made from. */
  source: string
}

/** The set-up command that a checkout brings with it. */
export async function setupOf(checkout: string | undefined): Promise<string | undefined> {
  return checkout === undefined ? undefined : commandIn(join(checkout, SETUP_FILE))
}

/** The command that the user gave for this worktree, or else the repository's, which runs only if they have agreed to it. */
export async function setupFor(
  { store, worktrees }: WorktreeRecords,
  path: string,
): Promise<{ setup?: Setup; setupSkipped?: string }> {
  const record = worktrees.at(path)
  if (!record) return {}
  const source = record.source !== undefined && isFolder(record.source) ? record.source : record.project
  const command = record.setup ?? (await setupOf(source))
  if (!command) return {}
  const mayRun = record.setup !== undefined || isTrustedFor('setup', store, record.gitDir, command)
  return mayRun ? { setup: { command, cwd: path, source } } : { setupSkipped: command }
}
