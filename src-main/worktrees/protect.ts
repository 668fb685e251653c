import { readFile, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { commitOf, git, LIMIT_MS } from './git.ts'
import type { Findings } from './losses.ts'
import { savedPaths } from './saved.ts'
import { indexOf } from './status.ts'

/** The files in which an unfinished merge or rebase names its commits. */
const POINTERS = ['ORIG_HEAD', 'MERGE_HEAD', 'MERGE_AUTOSTASH', 'CHERRY_PICK_HEAD', 'REVERT_HEAD'].concat(
  ...['rebase-merge', 'rebase-apply'].map((folder) =>
    ['autostash', 'orig-head', 'onto'].map((name) => `${folder}/${name}`),
  ),
)
export const AUTHOR = {
  GIT_AUTHOR_NAME: 'Callsign',
  GIT_AUTHOR_EMAIL: '',
  GIT_COMMITTER_NAME: 'Callsign',
  GIT_COMMITTER_EMAIL: '',
}

/** Writing a split index makes git expire old shared ones, which another checkout may still need. */
const WHOLE_INDEX = ['core.splitIndex=false']

/** One commit whose tree is the index and whose parents are all that the worktree reaches, so that gc spares them. */
export async function protectObjects(
  gitDir: string,
  id: string,
  { admin, orphans }: Findings & { admin: string },
  head?: string,
): Promise<void> {
  const { folder, ref } = savedPaths(gitDir, id)
  const staged = (await indexOf({ gitDir: admin, workTree: gitDir })).filter(({ stage }) => stage === 0)
  // Only the contents matter, so each is filed under its own hash, and no odd name can be refused.
  const lines = new Set(staged.map(({ mode, blob }) => `${mode} ${blob}\t${blob.slice(0, 2)}/${blob}\n`))
  const scratch = {
    env: { ...AUTHOR, GIT_INDEX_FILE: join(folder, 'index') },
    config: WHOLE_INDEX,
    limitMs: LIMIT_MS.work,
  }
  await git(gitDir, ['update-index', '--index-info'], { ...scratch, input: [...lines].join('') })
  const tree = await git(gitDir, ['write-tree', '--missing-ok'], scratch)
  await rm(scratch.env.GIT_INDEX_FILE, { force: true })

  const pointed = await Promise.all(POINTERS.map((name) => readFile(join(admin, name), 'utf8').catch(() => '')))
  const named = await Promise.all(
    (pointed.join(' ').match(/\b[0-9a-f]{40,}\b/g) ?? []).map((hash) => commitOf(gitDir, hash)),
  )
  const tips =
    orphans.length > 1 ? (await git(gitDir, ['merge-base', '--independent', ...orphans])).split('\n') : orphans
  const parents = [...new Set([head, ...tips, ...named])].flatMap((commit) => (commit ? ['-p', commit] : []))
  const commit = await git(
    gitDir,
    ['commit-tree', '--no-gpg-sign', '-m', 'Kept for callsign worktree restore', ...parents, tree],
    scratch,
  )
  await git(gitDir, ['update-ref', ref, commit])
}
