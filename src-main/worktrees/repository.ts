import { readdir, readFile, rm } from 'node:fs/promises'
import { basename, dirname, join, resolve } from 'node:path'
import { CallsignError } from '../../src-shared/errors.ts'
import type { Environment } from '../system/environment.ts'
import { realPathOf, statIfThere } from '../system/paths.ts'
import { git, gitFailure, gitIfAny, requireRecentGit, runGit } from './git.ts'

export interface Repository {
  /** The folder that all its worktrees share, which is what identifies it. */
  gitDir: string
  /** Its main checkout, or for a bare one the folder that people know it by. */
  project: string
}

export interface Origin extends Repository {
  /** The checkout that the user is in. */
  checkout?: string
  /** From the settings. */
  chosenFolder?: string
  callerEnv?: Environment
  signal: AbortSignal
}

export interface Registration {
  path: string
  head?: string
  branch?: string
  isMain: boolean
  isBare: boolean
  /** See `WorktreeRecord`. */
  defaultBranch?: string
  /** Git does not find its folder, which an unmounted disk would explain too. */
  isPrunable: boolean
  /** The reason, which may be empty. */
  locked?: string
}

/** The repository that `folder` is in, and the root of that checkout unless it is bare. */
export async function locate(folder: string): Promise<Repository & { checkout?: string }> {
  const args = ['rev-parse', '--git-common-dir', '--git-dir', '--is-inside-work-tree', '--show-cdup']
  const real = await realPathOf(folder)
  const result = await runGit(real, args)
  if (/not a git repository \(or any/.test(result.stderr)) {
    throw new CallsignError('NOT_A_REPOSITORY', `${folder} is not in a git repository.`)
  }
  if (result.code !== 0) throw gitFailure(args, result)
  await requireRecentGit(real)
  const [common = '', own = '', isInside, up = ''] = result.stdout.split('\n')
  const [gitDir, ownDir] = [await realPathOf(resolve(real, common)), await realPathOf(resolve(real, own))]
  const checkout = isInside === 'true' ? resolve(real, up) : undefined
  return { gitDir, checkout, project: checkout !== undefined && ownDir === gitDir ? checkout : await projectOf(gitDir) }
}

/** A submodule's git folder lies inside its parent's, and its config says where its files are. */
async function projectOf(gitDir: string): Promise<string> {
  const workTree = await gitIfAny(gitDir, ['config', '--file', join(gitDir, 'config'), 'core.worktree'])
  if (workTree !== undefined) return realPathOf(resolve(gitDir, workTree))
  return basename(gitDir).startsWith('.') ? dirname(gitDir) : gitDir
}

export async function registrationsOf({ gitDir, project }: Repository): Promise<Registration[]> {
  const args = [`--git-dir=${gitDir}`, 'worktree', 'list', '--porcelain']
  const result = await runGit(gitDir, [...args, '-z'])
  // Before git 2.36 there is no -z.
  const isOld = result.code === 129
  if (result.code !== 0 && !isOld) throw gitFailure(args.slice(1), result)
  const output = isOld ? (await git(gitDir, args)).replaceAll('\n', '\0') : result.stdout

  const records = output.split('\0\0').filter((record) => record.startsWith('worktree '))
  if (records.length === 0) throw new CallsignError('GIT_FAILED', 'git worktree list named no worktree at all.')
  const isBare = records[0]?.split('\0').includes('bare')
  const bareHead = isBare ? await gitIfAny(gitDir, [`--git-dir=${gitDir}`, 'symbolic-ref', '-q', 'HEAD']) : undefined
  const nameOf = (ref: string | undefined): string | undefined => ref?.replace(/^refs\/heads\//, '')
  return records.map((record, index) => {
    const fields = record.split('\0')
    const value = (key: string): string | undefined =>
      fields.find((field) => field === key || field.startsWith(`${key} `))?.slice(key.length + 1)
    return {
      path: index === 0 ? project : resolve(value('worktree') ?? ''),
      head: /^0*$/.test(value('HEAD') ?? '') ? undefined : value('HEAD'),
      branch: nameOf(value('branch')),
      isMain: index === 0,
      isBare: value('bare') !== undefined,
      defaultBranch: index === 0 ? nameOf(bareHead) : undefined,
      isPrunable: value('prunable') !== undefined,
      locked: value('locked'),
    }
  })
}

export async function adminFoldersOf(gitDir: string): Promise<string[]> {
  const folder = join(gitDir, 'worktrees')
  return (await readdir(folder).catch((): string[] => [])).map((name) => join(folder, name))
}

/** Where git keeps a linked worktree's HEAD and index. It is found from git's side, since the worktree may be gone. */
export async function adminFolderOf(gitDir: string, path: string): Promise<string | undefined> {
  for (const admin of await adminFoldersOf(gitDir)) {
    const link = await readFile(join(admin, 'gitdir'), 'utf8').catch(() => undefined)
    if (link !== undefined && dirname(resolve(admin, link.replace(/\r?\n$/, ''))) === path) return admin
  }
  return undefined
}

export async function requireAdminFolder(gitDir: string, path: string): Promise<string> {
  const admin = await adminFolderOf(gitDir, path)
  if (admin !== undefined) return admin
  throw new CallsignError('GIT_FAILED', `Git has no record of ${path}. Run \`git worktree repair\`.`)
}

/** Makes git forget a worktree, and touches nothing at its path. Git lists none that lacks the first of these. */
export async function dropAdminFolder(admin: string): Promise<void> {
  await rm(join(admin, 'gitdir'), { force: true })
  await rm(admin, { recursive: true, force: true })
}

/** Whether it is worth asking git about this folder, as the root of a checkout or as a bare repository. */
export async function mayBeRoot(folder: string): Promise<boolean> {
  const has = async (name: string): Promise<boolean> => (await statIfThere(join(folder, name))) !== undefined
  return (await has('.git')) || ((await has('HEAD')) && (await has('objects')))
}
