import { useState, type ReactElement, type SyntheticEvent } from 'react'
import { messageOf } from '../../src-shared/errors.ts'
import { withTilde } from '../../src-shared/paths.ts'
import { useHomeDirectory } from '../core/handle.ts'
import { FolderField } from '../ui/folder-field.tsx'
import { Modal } from '../ui/modal.tsx'
import { Problem } from '../ui/problem.tsx'
import type { Dialog } from '../window/state.ts'

type Props = Extract<Dialog, { type: 'locate' }> & { onClose: () => void }

export function LocateDialog({ path, project, goOnIn, onClose }: Props): ReactElement {
  const homeDirectory = useHomeDirectory()
  const [folder, setFolder] = useState(withTilde(project ?? path, homeDirectory))
  const [error, setError] = useState<string>()
  const submit = (event: SyntheticEvent): void => {
    event.preventDefault()
    goOnIn(folder.trim() || '~').then(onClose, (failure: unknown) => setError(messageOf(failure)))
  }
  return (
    <Modal title={project === undefined ? 'Where is its folder now?' : 'Go on in another folder?'} onClose={onClose}>
      <form className="locate" onSubmit={submit} onChange={() => setError(undefined)}>
        <p className="modal-text">
          <code>{withTilde(path, homeDirectory)}</code>{' '}
          {project === undefined
            ? 'is no longer there. If it was moved or renamed, give its new place.'
            : 'has gone, and cannot be made again from its branch.'}
        </p>
        <FolderField value={folder} recent={[]} autoFocus onChange={setFolder} />
        <Problem text={error} />
        <div className="modal-buttons">
          <button type="button" className="button" onClick={onClose}>
            Cancel
          </button>
          <button type="submit" className="button button-primary">
            Resume There
          </button>
        </div>
      </form>
    </Modal>
  )
}
