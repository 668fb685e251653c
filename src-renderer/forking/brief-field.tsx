import { useId, useRef, type KeyboardEvent, type ReactElement } from 'react'
import { isMac } from '../platform.ts'
import type { Brief } from './use-brief.ts'

function submitOnModifiedEnter(event: KeyboardEvent<HTMLTextAreaElement>): void {
  if (event.key !== 'Enter' || !(event.ctrlKey || event.metaKey)) return
  event.preventDefault()
  if (!event.repeat) event.currentTarget.form?.requestSubmit()
}

export function BriefField({ brief: { text, error, isEdited, edit } }: { brief: Brief }): ReactElement {
  const id = useId()
  const box = useRef<HTMLTextAreaElement>(null)
  const reset = (): void => {
    edit()
    box.current?.focus()
  }
  return (
    <div className="field">
      <div className="field-head">
        <label htmlFor={id}>Brief</label>
        {isEdited && (
          <button type="button" onClick={reset}>
            Undo My Edits
          </button>
        )}
      </div>
      <div className="launcher-prompt fork-brief">
        <textarea
          id={id}
          ref={box}
          dir="auto"
          spellCheck={false}
          placeholder={text === undefined && error === undefined ? 'Reading the conversation…' : undefined}
          readOnly={text === undefined}
          value={text ?? ''}
          onChange={(event) => edit(event.target.value)}
          onKeyDown={submitOnModifiedEnter}
        />
        <small>This is its first prompt. {isMac ? '⌘' : 'Ctrl+'}Enter to start</small>
      </div>
    </div>
  )
}
