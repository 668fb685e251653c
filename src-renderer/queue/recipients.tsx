import type { ReactElement } from 'react'
import { markOf } from '../../src-shared/attention.ts'
import type { Pane } from '../../src-shared/model.ts'
import { shortFolderNames } from '../../src-shared/paths.ts'
import { useHomeDirectory } from '../core/handle.ts'
import { KindIcon } from '../ui/kind-icon.tsx'
import { rove } from '../ui/roving.ts'
import { StateMark } from '../ui/state-mark.tsx'
import type { Outcome } from './broadcast.ts'

const OUTCOMES = { sent: 'Sent', queued: 'Queued', failed: 'Not sent' }

interface Props {
  agents: Pane[]
  ticked: string[]
  outcomes: Outcome[]
  onChange: (ticked: string[]) => void
}

function showFirstTicked(list: HTMLElement | null): void {
  list?.querySelector(':checked')?.scrollIntoView({ block: 'center' })
}

/** The agents by project, each with a tick. It is one stop for Tab, and the arrows move within it. */
export function Recipients({ agents, ticked, outcomes, onChange }: Props): ReactElement {
  const projects = Map.groupBy(agents, ({ project }) => project)
  const names = shortFolderNames([...projects.keys()], useHomeDirectory())
  const tick = (panes: Pane[], tabIndex: number = -1): ReactElement => {
    const ids = panes.map(({ id }) => id)
    const count = ids.filter((id) => ticked.includes(id)).length
    const others = ticked.filter((id) => !ids.includes(id))
    return (
      <input
        ref={(box) => {
          if (box) box.indeterminate = count > 0 && count < ids.length
        }}
        type="checkbox"
        tabIndex={tabIndex}
        checked={count === ids.length}
        onChange={({ target }) => onChange(target.checked ? [...others, ...ids] : others)}
      />
    )
  }
  const row = (pane: Pane): ReactElement => {
    const { how, problem } = outcomes.find(({ paneId }) => paneId === pane.id) ?? {}
    return (
      <div key={pane.id} className="recipient" data-outcome={how}>
        <label>
          {tick([pane])}
          <KindIcon kind={pane.kind} />
          <bdi className="title">{pane.title}</bdi>
          {how ? <b>{OUTCOMES[how]}</b> : <StateMark state={markOf(pane)} labelled />}
        </label>
        {problem && <p role="alert">{problem}</p>}
      </div>
    )
  }
  return (
    <div
      ref={showFirstTicked}
      className="recipients"
      role="group"
      aria-label="Agents"
      onKeyDown={(event) => rove(event, 'input', ['ArrowUp', 'ArrowDown'])}
    >
      <label className="recipients-heading">{tick(agents, 0)} All agents</label>
      {[...projects].map(([project, own]) => (
        <div key={project} data-nested={projects.size > 1}>
          {projects.size > 1 && (
            <label className="recipients-heading" title={project}>
              {tick(own)}
              <bdi className="title">{names.get(project)}</bdi>
            </label>
          )}
          {own.map(row)}
        </div>
      ))}
    </div>
  )
}
