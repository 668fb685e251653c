import type { OutputOf } from '../../src-shared/contract/operations.ts'
import { describeTaskCost, formatTaskCost } from '../../src-shared/usage.ts'
import { branchLabel, LOSS_LABELS, type Removal, type WorktreeList } from '../../src-shared/worktrees.ts'
import { heading, printable, shortPath, table } from './text.ts'

export function describeWorktrees({ worktrees, gone, unknown }: WorktreeList): string {
  const rows = [
    ...worktrees.map((worktree) => [
      branchLabel(worktree),
      shortPath(worktree.path),
      worktree.main ? 'main checkout' : ((worktree.cost && formatTaskCost(worktree.cost)) ?? ''),
    ]),
    ...gone.map(({ branch = '', path, savedAt, obstacle = '', mergedInto }) => [
      branch,
      shortPath(path),
      mergedInto
        ? `merged into ${mergedInto}${savedAt ? ', with its other files saved' : ''}`
        : savedAt
          ? 'removed, with its work saved'
          : `gone${obstacle && `. ${obstacle}`}`,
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

const afterOutput = (output: string | undefined, ...lines: (string | false | undefined)[]): string =>
  [...(output?.split('\n') ?? []), ...lines.flatMap((line) => (line ? line.split('\n') : []))].map(printable).join('\n')

export function describeCommit({ commit, output }: OutputOf<'worktreeCommit'>): string {
  return afterOutput(output, `Committed ${commit.slice(0, 8)}.`)
}

export function describeFinish(finish: OutputOf<'worktreeFinish'>): string {
  const { base, branch, commit, path, removed, wasMerged, savedId, warning } = finish
  return afterOutput(
    finish.output,
    wasMerged ? `${base} has all of ${branch} already.` : `Merged ${branch} into ${base}, at ${commit.slice(0, 8)}.`,
    removed && `Removed ${shortPath(path)}.${savedId ? ' What was not committed there is saved.' : ''}`,
    finish.cost && describeTaskCost(finish.cost),
    warning,
    `\`callsign worktree unfinish ${branch}\` undoes this.`,
  )
}

export function describeUnfinish({ base, branch, path, note }: OutputOf<'worktreeUnfinish'>): string {
  return afterOutput(undefined, `${base} is as it was before the finish, and ${branch} is in ${shortPath(path)}.`, note)
}
