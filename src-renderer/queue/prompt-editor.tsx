import type { KeyboardEvent, ReactElement } from 'react'
import type { Pane } from '../../src-shared/model.ts'
import { useCore } from '../core/handle.ts'
import { keepsEscape } from '../ui/modal.tsx'
import { Problem } from '../ui/problem.tsx'
import { editsOf, type Edit } from './edits.ts'
import { PromptBox } from './prompt-box.tsx'
import { useRequest } from './use-request.ts'

interface Props {
  pane: Pane
  edit: Edit
  /** It is about to go, with the keyboard. */
  onLeave: () => void
}

export function PromptEditor({ pane, edit: { id, text }, onLeave }: Props): ReactElement {
  const core = useCore()
  const edits = editsOf(core)
  const { isBusy, problem, run } = useRequest(pane.title)
  const target = pane.id
  const isThere = pane.queued?.some((prompt) => prompt.id === id && !prompt.sending)
  const end = (): void => {
    onLeave()
    edits.end(target)
  }
  const save = (): void =>
    run(async () => {
      await (isThere
        ? core.call('queueEdit', { target, item: id, text })
        : core.call('send', { target, text, queue: true }))
      end()
    })
  // Around it, Esc interrupts a chat and a letter can answer a request.
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key !== 'Tab') event.stopPropagation()
    if (event.key === 'Escape' && !event.nativeEvent.isComposing) end()
  }
  return (
    <div className="queue-editor" onKeyDown={onKeyDown}>
      <PromptBox
        {...keepsEscape}
        aria-label="Queued prompt"
        value={text}
        readOnly={isBusy}
        onChange={(written) => edits.write(target, { id, text: written })}
        onSubmit={save}
      />
      <Problem text={problem} />
      <div className="queue-editor-bar">
        <p role="status">
          {isThere ? 'It is held while you edit it.' : 'It has left the queue, without these changes.'}
        </p>
        <button {...keepsEscape} type="button" className="button" onClick={end}>
          {isThere ? 'Cancel' : 'Discard'}
        </button>
        <button {...keepsEscape} type="button" className="button button-primary" onClick={save}>
          {isThere ? 'Save' : 'Queue This'}
        </button>
      </div>
    </div>
  )
}
