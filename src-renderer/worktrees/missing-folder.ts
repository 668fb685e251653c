import { toFailure } from '../../src-shared/errors.ts'
import { SETUP_FILE } from '../../src-shared/worktrees.ts'
import { showError, useWindow } from '../core/store.ts'

export interface Remedy {
  recreate?: true
  cwd?: string
}

/** Shows a failure to start, or if a missing folder caused it, offers the remedy that can work. */
export function offerRemedy(error: unknown, retry: (remedy: Remedy) => Promise<void>): void {
  const { goneWorktree, movedFolder } = toFailure(error)
  if (goneWorktree) {
    const recreate = (): void => void retry({ recreate: true }).catch(showError)
    useWindow.setState({ dialog: { type: 'recreate', branch: goneWorktree.branch, recreate } })
  } else if (movedFolder) {
    useWindow.setState({ dialog: { type: 'locate', ...movedFolder, goOnIn: (cwd) => retry({ cwd }) } })
  } else {
    showError(error)
  }
}

/** What went otherwise than planned in the worktree of a pane that did open. */
export function showWarnings({ warning, setupSkipped }: { warning?: string; setupSkipped?: string }): void {
  const skipped = setupSkipped && `The repository's ${SETUP_FILE} was not run, since you have not agreed to it.`
  if (warning ?? skipped) showError([warning, skipped].filter(Boolean).join(' '))
}
