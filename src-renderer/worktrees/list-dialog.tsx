import { useState, type ReactElement } from 'react'
import { lastSegment } from '../../src-shared/automatic-names.ts'
import { messageOf } from '../../src-shared/errors.ts'
import { withTilde } from '../../src-shared/paths.ts'
import type { RemovedWorktree, Worktree } from '../../src-shared/worktrees.ts'
import { useCore, useHomeDirectory } from '../core/handle.ts'
import { useCall } from '../core/use-call.ts'
import { Modal } from '../ui/modal.tsx'
import { Problem } from '../ui/problem.tsx'
import { useWindow } from '../window/state.ts'
import { BranchMark } from './branch-mark.tsx'
import { restoreWorktree } from './remove-dialog.tsx'

type Actions = Record<string, () => void>

const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' })

/** Every worktree of one repository, those with no pane included. With none given, it opens on the latest that has any. */
export function ListDialog({ project: given, onClose }: { project?: string; onClose: () => void }): ReactElement {
  const homeDirectory = useHomeDirectory()
  const { value: known, error } = useCall('launchOptions', {})
  const projects = [...new Set([...(known?.projects ?? []), ...(given === undefined ? [] : [given])])]
  const project = given ?? projects[0]
  return (
    <Modal title={project === undefined ? 'Worktrees' : `Worktrees of ${lastSegment(project)}`} onClose={onClose}>
      {project !== undefined && <Rows key={project} project={project} />}
      {known && project === undefined && (
        <p className="modal-text">There are none yet. To make one, give a branch in the Worktree field of a new tab.</p>
      )}
      {projects.length > 1 && (
        <label className="worktree-project">
          Repository
          <select
            value={project}
            onChange={(event) => useWindow.setState({ dialog: { type: 'list', project: event.target.value } })}
          >
            {projects.map((other) => (
              <option key={other} value={other}>
                {withTilde(other, homeDirectory)}
              </option>
            ))}
          </select>
        </label>
      )}
      <Problem text={error} />
    </Modal>
  )
}

function Rows({ project }: { project: string }): ReactElement {
  const core = useCore()
  const homeDirectory = useHomeDirectory()
  const [looks, setLooks] = useState(0)
  const [failure, setFailure] = useState<string>()
  /** The save that the user is being asked about deleting. */
  const [doomedId, setDoomedId] = useState<string>()
  const { value: list, error } = useCall('worktreeList', { cwd: project }, { round: looks })
  const act = (change: () => Promise<unknown>) => (): void => {
    setFailure(undefined)
    void change()
      .catch((cause: unknown) => setFailure(messageOf(cause)))
      .then(() => setLooks(looks + 1))
  }

  // The buttons are keyed by place, so that the keyboard stays on one whose words change.
  const row = (worktree: Worktree, key: string, note: string, actions: Actions): ReactElement => (
    <li key={key} aria-label={worktree.branch ?? worktree.path}>
      <div>
        <BranchMark worktree={worktree} />
        <p className={note ? 'worktree-note' : 'path'} title={worktree.path}>
          <bdi>{note || withTilde(worktree.path, homeDirectory)}</bdi>
        </p>
      </div>
      {Object.entries(actions).map(([title, run], place) => (
        <button
          key={place}
          type="button"
          className={title === 'Delete' ? 'button button-danger' : 'button'}
          onClick={run}
        >
          {title}
        </button>
      ))}
    </li>
  )
  const presentRow = (worktree: Worktree): ReactElement => {
    const { path, main } = worktree
    const open = (): void => useWindow.setState({ dialog: undefined, launcher: { folder: path } })
    const remove = (): void => useWindow.setState({ dialog: { type: 'remove', project, path, fromList: true } })
    return row(worktree, path, '', main ? { 'Open…': open } : { 'Remove…': remove, 'Open…': open })
  }
  const goneRow = (worktree: RemovedWorktree): ReactElement => {
    const { path, savedAt, savedId, obstacle } = worktree
    const key = `gone ${path} ${savedId}`
    const restore = act(() => restoreWorktree(core, project, path, savedId))
    const forget = act(() =>
      core.call('worktreeForget', { cwd: project, branch: path, savedId, force: savedId !== undefined }),
    )
    if (savedAt === undefined) {
      return obstacle === undefined
        ? row(worktree, key, 'Gone', { Forget: forget, Recreate: restore })
        : row(worktree, key, `Gone. ${obstacle}`, { Forget: forget })
    }
    if (savedId === doomedId) {
      return row(worktree, key, 'Delete its saved work for good?', {
        'Keep it': () => setDoomedId(undefined),
        Delete: forget,
      })
    }
    const note = `Removed, and saved ${WHEN.format(new Date(savedAt))}`
    return row(worktree, key, note, { 'Forget…': () => setDoomedId(savedId), Restore: restore })
  }

  return (
    <>
      <ul className="worktree-list" aria-busy={!list && !error}>
        {list?.worktrees.map(presentRow)}
        {list?.gone.toReversed().map(goneRow)}
      </ul>
      <Problem text={failure ?? error ?? list?.unknown} />
    </>
  )
}
