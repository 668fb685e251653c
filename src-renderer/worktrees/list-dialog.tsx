import { useCallback, useState, type ReactElement } from 'react'
import { lastSegment } from '../../src-shared/automatic-names.ts'
import { withTilde } from '../../src-shared/paths.ts'
import type { Worktree } from '../../src-shared/worktrees.ts'
import { core } from '../core/connection.ts'
import { showError, useHomeDirectory, useWindow } from '../core/store.ts'
import { Modal } from '../ui/modal.tsx'
import { Problem } from '../ui/problem.tsx'
import { BranchMark } from './branch-mark.tsx'
import { restoreWorktree } from './remove-dialog.tsx'
import { useAnswer } from '../core/use-answer.ts'

/** Every worktree of one repository, those with no pane included. */
export function ListDialog({ project, onClose }: { project: string; onClose: () => void }): ReactElement {
  const homeDirectory = useHomeDirectory()
  const [looks, setLooks] = useState(0)
  const { value: list, error } = useAnswer(
    useCallback(async () => ({ looks, ...(await core.call('worktreeList', { cwd: project })) }), [project, looks]),
  )
  const row = (worktree: Worktree, key: string, note: string, actions: Record<string, () => void>): ReactElement => (
    <li key={key} aria-label={worktree.branch ?? worktree.path}>
      <div>
        <BranchMark worktree={worktree} />
        <p className="path" title={worktree.path}>
          <bdi>{note || withTilde(worktree.path, homeDirectory)}</bdi>
        </p>
      </div>
      {Object.entries(actions).map(([title, run]) => (
        <button key={title} type="button" className="button" onClick={run}>
          {title}
        </button>
      ))}
    </li>
  )
  const problem = error ?? list?.unknown

  return (
    <Modal title={`Worktrees of ${lastSegment(project)}`} onClose={onClose}>
      <ul className="worktree-list" aria-busy={!list && !error}>
        {list?.worktrees.map((worktree) => {
          const { path, main } = worktree
          const open = (): void => useWindow.setState({ dialog: undefined, launcher: { folder: path } })
          const remove = (): void => useWindow.setState({ dialog: { type: 'remove', project, path, fromList: true } })
          return row(worktree, path, '', main ? { 'Open…': open } : { 'Remove…': remove, 'Open…': open })
        })}
        {list?.gone
          .filter(({ branch, savedAt }) => (branch ?? savedAt) !== undefined)
          .toReversed()
          .map((worktree) => {
            const { path, savedAt, savedId } = worktree
            const restore = (): void =>
              void restoreWorktree(project, path, savedId).then(() => setLooks(looks + 1), showError)
            const note =
              savedAt === undefined ? 'Gone' : `Removed ${new Date(savedAt).toLocaleString()}, with its work saved`
            return row(worktree, `gone ${path} ${savedAt}`, note, { [savedAt ? 'Restore' : 'Recreate']: restore })
          })}
      </ul>
      <Problem text={problem} />
    </Modal>
  )
}
