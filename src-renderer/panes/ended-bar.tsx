import type { ReactElement } from 'react'
import { isAgentKind, KIND_LABELS } from '../../src-shared/kinds.ts'
import type { Pane } from '../../src-shared/model.ts'
import { runCommand } from '../commands/actions.ts'
import { core } from '../core/connection.ts'
import { goToPane } from '../core/focus.ts'
import { showError } from '../core/store.ts'
import { Prose } from '../ui/prose.tsx'
import { restoreWorktree } from '../worktrees/remove-dialog.tsx'

function whatHappened({ kind, error, exitCode, worktree }: Pane): string {
  if (worktree?.gone) return `The worktree ${worktree.path} has gone.`
  const who = isAgentKind(kind) ? KIND_LABELS[kind] : 'The program'
  if (error !== undefined) return error
  if (exitCode === undefined) return `${who} ended when Callsign stopped.`
  return exitCode === 0 ? `${who} has exited.` : `${who} exited with code ${exitCode}.`
}

export function EndedBar({ pane }: { pane: Pane }): ReactElement {
  const { id, project, worktree } = pane
  const usual = pane.state === 'failed' ? 'Retry' : pane.sessionId === undefined ? 'Start again' : 'Resume'
  const again = worktree?.gone ? 'Recreate Worktree' : usual
  const startAgain = async (): Promise<void> => {
    if (worktree?.gone) await restoreWorktree(project, worktree.path)
    await core.call('start', { target: id })
    goToPane(id)
  }
  const start = (): void => void startAgain().catch(showError)
  return (
    <div className="ended-bar" data-failed={pane.state === 'failed'}>
      <p>
        <Prose text={whatHappened(pane)} />
      </p>
      <button type="button" className="button button-primary" onClick={start}>
        {again}
      </button>
      <button
        type="button"
        className="button"
        onClick={() => runCommand('closePane', { surface: 'header', paneId: pane.id })}
      >
        Close
      </button>
    </div>
  )
}
