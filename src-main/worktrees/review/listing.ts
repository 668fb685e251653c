import { toFailure } from '../../../src-shared/errors.ts'
import { byPath, changedFilesIn } from './changed-files.ts'
import { withDiff, type Diff, type Subject } from './diff.ts'
import { withVersions, type VersionedFile } from './versions.ts'

export interface Listing extends Pick<Diff, 'root' | 'old' | 'commits' | 'omitted'> {
  /** With its old side as it was then. */
  subject: Subject
  files: VersionedFile[]
}

/** Git fails on a file that goes while it reads, which is common beside a working agent, so it gets a second look. */
export function withSecondLook<T>(look: () => Promise<T>): Promise<T> {
  return look().catch((error: unknown) =>
    ['GIT_FAILED', 'CONFLICT', 'INTERNAL'].includes(toFailure(error).code) ? look() : Promise.reject(error),
  )
}

export function listingOf(subject: Subject): Promise<Listing> {
  return withSecondLook(() =>
    withDiff(subject, [], async (diff) => {
      const { root, old, commits, omitted } = diff
      const files = await withVersions(diff, await changedFilesIn(diff))
      return {
        root,
        old,
        commits,
        omitted,
        subject: { ...subject, oldSide: { old, commits } },
        files: files.sort(byPath),
      }
    }),
  )
}
