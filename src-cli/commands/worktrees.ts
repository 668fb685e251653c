import type { Command } from 'commander'
import { resolve } from 'node:path'
import { branchLabel, LOSS_LABELS, type Removal, type WorktreeList } from '../../src-shared/worktrees.ts'
import { call, callerEnvironment } from '../call.ts'
import { heading, printable, shortPath, table } from '../output/text.ts'
import { define, type Print } from './define.ts'

function describeList({ worktrees, gone, unknown }: WorktreeList): string {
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

function describeRemoval({ branch, path, losses, discarded, savedIn }: Removal, isDone: boolean): string {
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

export function addWorktreeCommands(program: Command, print: Print): void {
  const worktree = define(
    program,
    'worktree',
    "list, remove, restore and forget a repository's worktrees",
    'callsign worktree list',
  )
  const command = (usage: string, description: string, example: string): Command =>
    define(worktree, usage, description, `callsign worktree ${example}`).option(
      '--cwd <folder>',
      'any folder of the repository (default: here)',
    )

  command('list', 'list them, and those that have gone', 'list --cwd ~/shop').action(
    async ({ cwd = '.' }: { cwd?: string }) => print(await call('worktreeList', { cwd: resolve(cwd) }), describeList),
  )

  command(
    'remove <branch>',
    'remove one, by its branch or path, unless that would lose work; the branch stays',
    'remove feat/invoices --dry-run',
  )
    .option('--force', 'close its panes and save its work first')
    .option('--dry-run', 'only say what is in it')
    .action(async (branch: string, { cwd = '.', ...options }: { cwd?: string; force?: boolean; dryRun?: boolean }) => {
      const removal = await call('worktreeRemove', { ...options, branch, cwd: resolve(cwd) })
      print(removal, () => describeRemoval(removal, !options.dryRun))
    })

  command(
    'restore <branch>',
    'bring back a removed one with its saved work, or make it again from its branch',
    'restore feat/invoices',
  )
    .option('--base <commit>', 'where to start the branch, if that has been deleted too')
    .action(async (branch: string, { cwd = '.', base }: { cwd?: string; base?: string }) => {
      const env = callerEnvironment()
      print(await call('worktreeRestore', { branch, base, env, cwd: resolve(cwd) }), ({ path, note = '' }) =>
        printable(`Restored ${shortPath(path)}. ${note}`.trim()),
      )
    })

  command('forget <branch>', 'take one that has gone off the list; the branch stays', 'forget feat/invoices')
    .option('--force', 'delete its saved work for good')
    .action(async (branch: string, { cwd = '.', force }: { cwd?: string; force?: boolean }) =>
      print(await call('worktreeForget', { branch, force, cwd: resolve(cwd) }), ({ paths, deletedSaves }) =>
        printable(`Forgot ${paths.map(shortPath).join(', ')}.${deletedSaves > 0 ? ' Its saved work is deleted.' : ''}`),
      ),
    )
}
