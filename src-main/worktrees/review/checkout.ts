import { dirname, isAbsolute, join, sep } from 'node:path'
import { CallsignError } from '../../../src-shared/errors.ts'
import { realPathOf } from '../../system/paths.ts'
import type { WorktreeRecord } from '../record.ts'
import { mayBeRoot } from '../repository.ts'

/** In a folder that has lost its `.git`, git would answer for whichever repository lies above. */
export async function requirePresent(record: WorktreeRecord | undefined, root: string): Promise<WorktreeRecord> {
  if (record?.role === 'bare')
    throw new CallsignError('NOT_A_REPOSITORY', `${root} is a bare repository, which has no files to compare.`)
  if (record?.state === 'present' && (await mayBeRoot(root))) return record
  const remedy = record?.role === 'linked' ? ' `callsign worktree list` says whether it can be restored.' : ''
  throw new CallsignError('MISSING_FOLDER', `The checkout ${root} has gone.${remedy}`)
}

/** A client's path must be as git would give it, so that it cannot lead out of the checkout or into `.git`. */
export function requireInside(path: string): string {
  const isOdd = (name: string): boolean => /^(\.{0,2}|\.git)$/i.test(name) || name.includes(sep)
  if (!isAbsolute(path) && !path.split('/').some(isOdd)) return path
  throw new CallsignError('INVALID_INPUT', `"${path}" is not the path of a file from the checkout's root.`)
}

export async function isBehindLink(root: string, path: string): Promise<boolean> {
  return (await realPathOf(join(root, dirname(path)))) !== join(await realPathOf(root), dirname(path))
}

/** A file, with the name that it had if it was renamed. */
export interface FileName {
  path: string
  from?: string
}

/** Git gave bytes that are not UTF-8, so the name as it is held here leads to no file. */
export function isGarbled(path: string): boolean {
  return path.includes('\ufffd')
}

export function endsOf({ path, from }: FileName): string[] {
  return [...new Set([path, from ?? path])].map(requireInside)
}
