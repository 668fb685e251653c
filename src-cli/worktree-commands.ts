import type { Command } from 'commander'
import { homedir } from 'node:os'
import { resolve } from 'node:path'
import { withTilde } from '../src-shared/paths.ts'
import { branchLabel, LOSS_LABELS, type Removal, type WorktreeList } from '../src-shared/worktrees.ts'
import { call } from './call.ts'
import { printable, table } from './output.ts'

export type Print = <T>(result: T, describe: (result: T) => string) => void

const short = (path: string): string => withTilde(path, homedir())

function describeList({ worktrees, gone, unknown }: WorktreeList): string {
  const rows = [
    ...worktrees.map((worktree) => [branchLabel(worktree), short(worktree.path), worktree.main ? 'main checkout' : '']),
    ...gone.map(({ branch = '', path, savedAt }) => [
      branch,
      short(path),
      savedAt ? 'removed, with its work saved' : 'gone',
    ]),
  ]
  const warning = unknown === undefined ? [] : [printable(`This is what git said last. ${unknown}`)]
  return [table([['BRANCH', 'FOLDER', ''], ...rows]), ...warning].join('\n')
}

function describeRemoval({ branch, path, losses, discarded, savedIn }: Removal, isDone: boolean): string {
  const lines = losses.filter(({ kind }) => kind !== 'large').map(({ kind, what }) => `  ${LOSS_LABELS[kind]}: ${what}`)
  return [
    `${isDone ? 'Removed' : 'Would remove'} ${short(path)}.${branch === undefined ? '' : ` The branch ${branch} stays.`}`,
    ...lines,
    ...(discarded.length > 0 ? [`${isDone ? 'Deleted' : 'Would delete'} without saving: ${discarded.join(', ')}`] : []),
    ...(savedIn ? [`Its work is saved. \`callsign worktree restore ${branch ?? path}\` brings it back.`] : []),
  ]
    .map(printable)
    .join('\n')
}

export function addWorktreeCommands(program: Command, print: Print): void {
  const worktree = program.command('worktree').description("list, remove and restore a repository's worktrees")
  const command = (usage: string, description: string): Command =>
    worktree
      .command(usage)
      .description(description)
      .allowExcessArguments(false)
      .option('--cwd <folder>', 'any folder of the repository (default: here)')

  command('list', 'list them, and those that have gone').action(async ({ cwd = '.' }: { cwd?: string }) =>
    print(await call('worktreeList', { cwd: resolve(cwd) }), describeList),
  )

  command('remove <branch>', 'remove one, by its branch or path, unless that would lose work; the branch stays')
    .option('--force', 'close its panes and save its work first')
    .option('--dry-run', 'only say what is in it')
    .action(async (branch: string, { cwd = '.', ...options }: { cwd?: string; force?: boolean; dryRun?: boolean }) => {
      const removal = await call('worktreeRemove', { ...options, branch, cwd: resolve(cwd) })
      print(removal, () => describeRemoval(removal, !options.dryRun))
    })

  command('restore <branch>', 'bring back a removed one with its saved work, or make it again from its branch')
    .option('--base <commit>', 'where to start the branch, if that has been deleted too')
    .action(async (branch: string, { cwd = '.', base }: { cwd?: string; base?: string }) => {
      const env = process.env as Record<string, string>
      print(await call('worktreeRestore', { branch, base, env, cwd: resolve(cwd) }), ({ path, note = '' }) =>
        printable(`Restored ${short(path)}. ${note}`.trim()),
      )
    })
}
