import { mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { partingOf } from '../base.ts'
import { commitOf, git } from '../git.ts'
import type { WorktreeRecord } from '../record.ts'
import { beginScratchIndex, finishScratchIndex, onScratchIndex, type Unsettled } from './scratch-index.ts'

export const MIB = 1024 * 1024
/** Git counts a larger file as binary, and so does not read it. */
export const MAX_TEXT_BYTES = 32 * MIB

/** Over whatever the user's config says of each. */
const PLAIN_DIFF = [
  '--no-ext-diff',
  '--no-textconv',
  '--no-color',
  '--no-relative',
  '--src-prefix=a/',
  '--dst-prefix=b/',
  '--find-renames',
  '-l1000',
  '--submodule=short',
  '--ignore-submodules=none',
  '--inter-hunk-context=0',
  '-O/dev/null',
]
const PLAIN_CONFIG = [
  // Without it, a file that has only been touched is listed.
  'diff.autoRefreshIndex=true',
  'diff.suppressBlankEmpty=false',
  'core.quotePath=true',
  'core.safecrlf=false',
  `core.bigFileThreshold=${MAX_TEXT_BYTES}`,
]

/** What is compared: the files of a checkout as they are, with its base or with its last commit. */
export interface Subject {
  checkout: WorktreeRecord
  base: string
  uncommitted?: boolean
  /** When that is known already. */
  oldSide?: OldSide
}

export interface OldSide {
  /** A commit, or the empty tree. */
  old: string
  /** Since the checkout parted from its base, whichever it is compared with. */
  commits: number
}

export interface Diff extends OldSide, Unsettled {
  root: string
  /** A folder that goes when the diff does. */
  scratch: string
  /** `git diff` with these options. */
  run(options: string[], config?: string[]): Promise<string>
}

async function oldSideOf({ checkout, base, uncommitted, oldSide }: Subject): Promise<OldSide> {
  if (oldSide) return oldSide
  const [parting, head] = await Promise.all([
    partingOf(checkout, base),
    uncommitted ? commitOf(checkout.path, 'HEAD') : undefined,
  ])
  const old = head ?? parting?.commit ?? (await git(checkout.path, ['hash-object', '-t', 'tree', '--stdin']))
  return { old, commits: parting?.commits ?? 0 }
}

/** With no `paths`, it is of every file. */
export async function withDiff<T>(subject: Subject, paths: string[], work: (diff: Diff) => Promise<T>): Promise<T> {
  const root = subject.checkout.path
  const scratch = await mkdtemp(join(tmpdir(), 'callsign-diff-'))
  try {
    const index = join(scratch, 'index')
    // The walk for untracked files takes longest, so it starts first.
    const [begun, { old, commits }] = await Promise.all([beginScratchIndex(root, index, paths), oldSideOf(subject)])
    const unsettled = await finishScratchIndex(root, index, begun, old)
    const run = (options: string[], config: string[] = []): Promise<string> =>
      git(
        root,
        ['diff', ...PLAIN_DIFF, ...options, old, '--', ...paths],
        onScratchIndex(index, [...PLAIN_CONFIG, ...config]),
      )
    return await work({ root, old, commits, ...unsettled, scratch, run })
  } finally {
    await rm(scratch, { recursive: true, force: true, maxRetries: 3 })
  }
}
