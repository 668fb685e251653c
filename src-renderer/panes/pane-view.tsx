import { useEffect, useLayoutEffect, useRef, type ReactElement } from 'react'
import { hasEnded, type Pane } from '../../src-shared/model.ts'
import { core } from '../core/connection.ts'
import { selectPane } from '../core/focus.ts'
import { focusedPaneOf, hasDialog, paneById, useWindow } from '../core/store.ts'
import { FindBar } from '../terminal/find-bar.tsx'
import { ModeOverlay } from '../terminal/mode-overlay.tsx'
import { TerminalMenu } from '../terminal/terminal-menu.tsx'
import { existingTerminal, showTerminal } from '../terminal/terminals.ts'
import { EndedBar } from './ended-bar.tsx'
import { NoticeBar } from './notice-bar.tsx'
import { PaneHeader } from './pane-header.tsx'
import './pane.css'
import { TurnProblemBar, UnsentBar } from './unfinished-bars.tsx'

let answeredRequests = 0

/** The focused pane takes the keyboard when asked to, and when a change of layout has left it nowhere. */
function takeKeyboard(paneId: string, isAsked: boolean): void {
  const all = useWindow.getState()
  if (focusedPaneOf(all)?.id !== paneId || hasDialog(all) || document.querySelector('.name-editor')) return
  if (isAsked || document.activeElement === document.body) existingTerminal(paneId)?.focus()
}

export function PaneView({ paneId }: { paneId: string }): ReactElement | null {
  const pane = useWindow((state) => paneById(state, paneId))
  return pane ? <OpenPane pane={pane} /> : null
}

function OpenPane({ pane }: { pane: Pane }): ReactElement {
  const { id, state } = pane
  const host = useRef<HTMLDivElement>(null)
  const isFocused = useWindow((all) => focusedPaneOf(all)?.id === id)
  const focusRequests = useWindow((all) => all.focusRequests)

  useLayoutEffect(() => (host.current ? showTerminal(id, host.current) : undefined), [id])
  // Within the same commit, so that no key is lost when an agent opens a pane beside the one being typed in.
  useLayoutEffect(() => takeKeyboard(id, false), [id])

  useEffect(() => {
    if (focusedPaneOf(useWindow.getState())?.id !== id) return
    const isAsked = answeredRequests !== focusRequests
    answeredRequests = focusRequests
    takeKeyboard(id, isAsked)
  }, [id, focusRequests])

  // Looking at a sleeping pane wakes it. A failure shows on the pane itself.
  useEffect(() => {
    if (state === 'asleep') core.call('start', { target: id }).catch(() => undefined)
  }, [id, state])

  return (
    <section className="pane" aria-label={pane.title} data-focused={isFocused} onFocus={() => selectPane(id)}>
      <PaneHeader pane={pane} />
      <FindBar paneId={id} />
      <ModeOverlay paneId={id} />
      <TerminalMenu paneId={id}>
        <div ref={host} className="pane-screen" />
      </TerminalMenu>
      <div className="pane-bars">
        <NoticeBar pane={pane} />
        <UnsentBar pane={pane} />
        {hasEnded(state) ? <EndedBar pane={pane} /> : <TurnProblemBar pane={pane} />}
      </div>
    </section>
  )
}
