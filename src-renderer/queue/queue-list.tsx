import { useRef, type ReactElement } from 'react'
import { flushSync } from 'react-dom'
import type { Pane } from '../../src-shared/model.ts'
import type { Queued } from '../../src-shared/queue.ts'
import { useCore, type CoreHandle } from '../core/handle.ts'
import type { Attempt } from '../ui/use-attempt.ts'
import { ignoreRestOfDoubleClick } from '../ui/double-click.ts'
import { Problem } from '../ui/problem.tsx'
import { showNotice } from '../window/state.ts'
import { editsOf, useEdit } from './edits.ts'
import { focusAtEnd } from './prompt-box.tsx'
import { PromptEditor } from './prompt-editor.tsx'
import { PromptRow } from './prompt-row.tsx'
import './queue.css'
import { useRequest } from './use-request.ts'

async function remove(core: CoreHandle, target: string, { id: item, text }: Queued, place: number): Promise<void> {
  await core.call('queueRemove', { target, item })
  showNotice('The prompt was removed from the queue.', async () => {
    const { queued = [] } = await core.call('send', { target, text, queue: true })
    const last = queued.at(-1)
    if (last && place < queued.length) await core.call('queueMove', { target, item: last.id, place })
  })
}

/** A pane's queued prompts, with all that can be done to them. It draws nothing for a pane that has none. */
export function QueueList({ pane }: { pane: Pane }): ReactElement | null {
  const core = useCore()
  const edit = useEdit(pane.id)
  const root = useRef<HTMLDivElement>(null)
  const { problem, run } = useRequest(pane.title)
  const { id: target, queued = [] } = pane
  if (queued.length === 0 && !edit) return null

  const keepKeyboard = (): void => root.current?.focus()
  const beginEdit = ({ id, text }: Queued): void => {
    flushSync(() => editsOf(core).begin(target, { id, text }))
    focusAtEnd(root.current?.querySelector('textarea') ?? null)
  }
  /** For what takes a row away, so that the next comes under the pointer. */
  const runOnce: Attempt['run'] = (work) => {
    ignoreRestOfDoubleClick()
    keepKeyboard()
    run(work)
  }
  const rows = queued.map((prompt, index) => (
    <li key={prompt.id}>
      {prompt.id === edit?.id ? (
        <PromptEditor pane={pane} edit={edit} onLeave={keepKeyboard} />
      ) : (
        <PromptRow
          prompt={prompt}
          place={index + 1}
          isLast={index === queued.length - 1}
          onEdit={edit ? undefined : () => beginEdit(prompt)}
          onMove={(place) => run(() => core.call('queueMove', { target, item: prompt.id, place }))}
          onSend={() => runOnce(() => core.call('queueSend', { target, item: prompt.id }))}
          onRemove={() => runOnce(() => remove(core, target, prompt, index + 1))}
        />
      )}
    </li>
  ))
  const isOrphaned = edit && !queued.some(({ id }) => id === edit.id)
  return (
    <div ref={root} className="queue" role="group" aria-label="Queue" tabIndex={-1}>
      {queued.length > 0 && <Standing pane={pane} run={run} />}
      {queued.length > 0 && <ol aria-label="Queued prompts">{rows}</ol>}
      {isOrphaned && <PromptEditor pane={pane} edit={edit} onLeave={keepKeyboard} />}
      <Problem text={problem} />
    </div>
  )
}

function Standing({ pane, run }: { pane: Pane; run: Attempt['run'] }): ReactElement {
  const core = useCore()
  const { id: target, queued = [], queuePaused, queueWaiting, handle } = pane
  const [isUnsure, here] = [queued.some(({ unsure }) => unsure), queued.some(({ elsewhere }) => elsewhere)]
  const toggle = (): void =>
    run(() => (queuePaused ? core.call('queueResume', { target, here }) : core.call('queuePause', { target })))
  return (
    <div className="queue-standing">
      <p role="status">
        {(queuePaused ?? queueWaiting) ? (
          <>
            <b>{queuePaused ? 'Paused.' : 'Waiting.'}</b> {queuePaused ?? queueWaiting}
            {isUnsure && ' Look in the pane, then remove it or send it again.'}
          </>
        ) : (
          'Each is sent when the turn before it has ended.'
        )}
      </p>
      {!isUnsure && handle !== undefined && (
        <button type="button" className="button" onClick={toggle}>
          {!queuePaused ? 'Pause' : here ? 'Resume in This Conversation' : 'Resume'}
        </button>
      )}
    </div>
  )
}
