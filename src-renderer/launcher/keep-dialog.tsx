import { useEffect, useState, type ReactElement } from 'react'
import { countOf } from '../../src-shared/count-of.ts'
import { messageOf, toFailure } from '../../src-shared/errors.ts'
import type { Pane } from '../../src-shared/model.ts'
import type { Removal } from '../../src-shared/worktrees.ts'
import { useCore } from '../core/handle.ts'
import { Modal } from '../ui/modal.tsx'
import { Problem } from '../ui/problem.tsx'
import { useWindow } from '../window/state.ts'
import './keep.css'
import { Keeping, lookAtRivals } from './keep.ts'

interface Props {
  project: string
  path: string
  onClose: () => void
}

interface Look {
  rivals?: Removal[]
  isBusy?: boolean
  problem?: string
}

const CHANGED = 'What is in them has changed since they were listed. Look again before you go on.'

function describeRemoval({ path, losses, discarded }: Removal, open: Pane[]): string {
  const { length: queued } = open.flatMap((pane) => (pane.worktree?.path === path && pane.queued) || [])
  const panes = losses.filter(({ kind }) => kind === 'pane').length
  const saved = losses.length - panes
  return [
    panes > 0 && `Closes ${countOf(panes, 'pane')}${queued > 0 ? `, with ${countOf(queued, 'queued prompt')}` : ''}.`,
    saved > 0 ? `Saves ${countOf(saved, 'uncommitted change')} first.` : 'Has nothing uncommitted.',
    discarded.length > 0 && `Ignored, and deleted without saving: ${discarded.join(', ')}`,
  ]
    .filter(Boolean)
    .join(' ')
}

export function KeepDialog({ project, path, onClose }: Props): ReactElement {
  const core = useCore()
  const [keeping] = useState(() => new Keeping(core, project, path))
  const [branch] = useState(
    () => core.workspace?.panes.find(({ worktree }) => worktree?.path === path)?.worktree?.branch,
  )
  const [{ rivals, isBusy, problem }, setLook] = useState<Look>({})
  useEffect(() => {
    if (rivals) return
    lookAtRivals(core, project, path).then(
      (found) => setLook((before) => ({ ...before, rivals: found })),
      (error: unknown) => setLook({ problem: messageOf(error) }),
    )
  }, [core, project, path, rivals])

  const remove = async (): Promise<void> => {
    if (!rivals || isBusy) return
    setLook({ rivals, isBusy: true })
    const { dialog } = useWindow.getState()
    const isStillOpen = (): boolean => useWindow.getState().dialog === dialog
    try {
      await keeping.remove(rivals)
      if (isStillOpen()) onClose()
    } catch (failure) {
      setLook({ problem: toFailure(failure).losses ? CHANGED : messageOf(failure) })
      if (!isStillOpen()) keeping.announce(messageOf(failure))
    }
  }
  const isOne = rivals?.length === 1
  return (
    <Modal title={branch === undefined ? 'Keep only this one?' : `Keep only ${branch}?`} isQuestion onClose={onClose}>
      <p className="modal-text">
        {!rivals && !problem && 'Looking at the other worktrees…'}
        {rivals?.length === 0 && 'No other worktree of its comparison is left.'}
        {isOne && 'This worktree will be removed. Its branch stays, and you can undo this.'}
        {rivals && rivals.length > 1 && 'These worktrees will be removed. Their branches stay, and you can undo this.'}
      </p>
      {rivals && rivals.length > 0 && (
        <ul className="inset losses rivals" aria-label="To be removed" tabIndex={0}>
          {rivals.map((rival) => (
            <li key={rival.path}>
              <bdi>{rival.branch ?? rival.path}</bdi>
              <p>{describeRemoval(rival, core.workspace?.panes ?? [])}</p>
            </li>
          ))}
        </ul>
      )}
      <Problem text={problem} />
      <div className="modal-buttons">
        <button type="button" className="button" onClick={onClose}>
          Cancel
        </button>
        <button type="button" className="button button-danger" disabled={!rivals?.length} onClick={() => void remove()}>
          {isBusy ? 'Removing…' : isOne ? 'Remove the Other' : 'Remove the Others'}
        </button>
      </div>
    </Modal>
  )
}
