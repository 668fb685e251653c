import type { OutputOf } from '../../src-shared/contract/operations.ts'
import { branchLabel, LOSS_LABELS, type Removal, type WorktreeList } from '../../src-shared/worktrees.ts'
import { heading, printable, shortPath, table } from './text.ts'

export function describeWorktrees({ worktrees, gone, unknown }: WorktreeList): string {
  const rows = [
    ...worktrees.map((worktree) => [
      branchLabel(worktree),
      shortPath(worktree.path),
      worktree.main ? 'main checkout' : '',
    ]),
    ...gone.map(({ branch = '', path, savedAt, obstacle = '' }) => [
      branch,
      shortPath(path),
      savedAt ? 'removed, with its work saved' : `gone${obstacle && `. ${obstacle}`}`,
    ]),
  ]
  const warning = unknown === undefined ? [] : [printable(`This is what git said last. ${unknown}`)]
  return [table([heading('BRANCH', 'FOLDER', ''), ...rows]), ...warning].join('\n')
}

export function describeRemoval({ branch, path, losses, discarded, savedIn }: Removal, isDone: boolean): string {
  const lines = losses.map(({ kind, what }) => `  ${LOSS_LABELS[kind]}: ${what}`)
  return [
    `${isDone ? 'Removed' : 'Would remove'} ${shortPath(path)}.${branch === undefined ? '' : ` The branch ${branch} stays.`}`,
    ...lines,
    ...(discarded.length > 0 ? [`${isDone ? 'Deleted' : 'Would delete'} without saving: ${discarded.join(', ')}`] : []),
    ...(savedIn ? [`Its work is saved. \`callsign worktree restore ${branch ?? path}\` brings it back.`] : []),
  ]
    .map(printable)
    .join('\n')
}

export function describeRestored({ path, note = '' }: OutputOf<'worktreeRestore'>): string {
  return printable(`Restored ${shortPath(path)}. ${note}`.trim())
}

export function describeForgotten({ paths, deletedSaves }: OutputOf<'worktreeForget'>): string {
  return printable(`Forgot ${paths.map(shortPath).join(', ')}.${deletedSaves > 0 ? ' Its saved work is deleted.' : ''}`)
}
