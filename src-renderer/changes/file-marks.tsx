import type { ReactElement } from 'react'
import { LineCounts } from '../worktrees/branch-mark.tsx'
import type { ChangedFile } from '../core/changes-listing.ts'
import './file-marks.css'

interface Props {
  file: Pick<ChangedFile, 'status' | 'binary' | 'added' | 'removed'>
}

/** Git's own letters, as editors show them. */
const LETTERS: Record<ChangedFile['status'], string> = {
  added: 'A',
  modified: 'M',
  deleted: 'D',
  renamed: 'R',
  untracked: 'U',
  conflicted: '!',
}

export function StatusLetter({ file: { status } }: Props): ReactElement {
  return (
    <span className="file-status" role="img" aria-label={status} title={status} data-status={status}>
      {LETTERS[status]}
    </span>
  )
}

export function FileCounts({ file: { binary, added, removed } }: Props): ReactElement {
  return <span className="file-counts">{binary ? 'binary' : <LineCounts added={added} removed={removed} />}</span>
}
