import { useEffect, useState, type KeyboardEvent, type ReactElement } from 'react'
import { ageOf } from '../../src-shared/ages.ts'
import { markOf, problemOf, waitingIn } from '../../src-shared/attention.ts'
import { lastSegment } from '../../src-shared/automatic-names.ts'
import { isAgentKind } from '../../src-shared/kinds.ts'
import type { Pane } from '../../src-shared/model.ts'
import { useCore, useFromCore } from '../core/handle.ts'
import { KindIcon } from '../ui/kind-icon.tsx'
import { Modal } from '../ui/modal.tsx'
import { Prose } from '../ui/prose.tsx'
import { stateLabel, StateMark } from '../ui/state-mark.tsx'
import { goToPane } from '../window/focus.ts'
import { BranchMark } from '../worktrees/branch-mark.tsx'
import './overview.css'

const LINES = 9
/** Only while the overview is open, and only for an agent that is printing. */
const REFRESH_MS = 1000
const FRAME = /[\u2500-\u259f]+/g

/** An agent's screen ends in the frame of its input box, which says nothing. */
function lastLinesOf(screen: string): string {
  const lines = screen.split('\n').map((line) => line.replace(FRAME, ' ').replace(/ {3,}/g, '  ').trim())
  return lines
    .filter((line) => /[\p{L}\p{N}]/u.test(line))
    .slice(-LINES)
    .join('\n')
}

function Card({ pane, onChoose }: { pane: Pane; onChoose: () => void }): ReactElement {
  const core = useCore()
  const { id, title, kind, state, project, worktree, waitingSince } = pane
  const [read, setRead] = useState({ text: '', at: 0 })
  useEffect(() => {
    const look = (): void => {
      core.call('capture', { target: id }).then(
        ({ text }) => setRead({ text: lastLinesOf(text), at: Date.now() }),
        () => undefined,
      )
    }
    look()
    // A state is reported a moment before the screen that goes with it is drawn.
    const timer = state === 'idle' || state === 'blocked' ? setTimeout(look, REFRESH_MS / 2) : undefined
    const interval = ['working', 'starting', 'running'].includes(state) ? setInterval(look, REFRESH_MS) : undefined
    return () => {
      clearTimeout(timer)
      clearInterval(interval)
    }
  }, [core, id, state])
  const problem = problemOf(pane)
  const wait = waitingSince && ageOf(waitingSince, read.at)

  return (
    <li>
      <button
        type="button"
        className="card"
        data-mark={markOf(pane)}
        aria-description={stateLabel(markOf(pane))}
        onClick={onChoose}
      >
        <span className="card-head">
          <KindIcon kind={kind} />
          <bdi className="title">{title}</bdi>
          <StateMark state={markOf(pane)} labelled />
        </span>
        <span className="card-place">
          <bdi className="title">{lastSegment(project)}</bdi>
          {worktree && <BranchMark worktree={worktree} />}
          {wait && wait !== 'now' && <span className="card-wait">for {wait}</span>}
        </span>
        <span className="card-body">
          <span className="card-lines" aria-hidden>
            {read.text}
          </span>
          {problem && (
            <span className="card-problem">
              <Prose text={problem} />
            </span>
          )}
        </span>
      </button>
    </li>
  )
}

function moveInGrid({ key, currentTarget }: KeyboardEvent): void {
  const cards = [...currentTarget.querySelectorAll<HTMLElement>('.card')]
  const columns = getComputedStyle(currentTarget).gridTemplateColumns.split(' ').length
  const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns }[key]
  if (step !== undefined) cards[cards.findIndex((card) => card === document.activeElement) + step]?.focus()
}

/** Every agent at once. Those that wait come first, and no card moves while it is open. */
export function Overview({ onClose }: { onClose: () => void }): ReactElement {
  const core = useCore()
  const panes = useFromCore((core) => core.workspace?.panes) ?? []
  const [first] = useState(() => waitingIn(panes).map(({ id }) => id))
  const placeOf = ({ id }: Pane): number => (first.includes(id) ? first.indexOf(id) : first.length)
  const agents = panes.filter(({ kind }) => isAgentKind(kind)).sort((one, other) => placeOf(one) - placeOf(other))
  const choose = (paneId: string): void => {
    goToPane(core, paneId)
    onClose()
  }
  return (
    <Modal title="All agents" size="wide" onClose={onClose}>
      {agents.length === 0 && <p className="modal-text">No agent is open. Each one that you start has a card here.</p>}
      <ul className="overview" onKeyDown={moveInGrid}>
        {agents.map((pane) => (
          <Card key={pane.id} pane={pane} onChoose={() => choose(pane.id)} />
        ))}
      </ul>
    </Modal>
  )
}
