import { useEffect, useId, useRef, useState, type KeyboardEvent, type ReactElement } from 'react'
import { createPortal } from 'react-dom'
import { useCore, useFromCore } from '../core/handle.ts'
import { focusSearch } from '../actions/history.ts'
import { returnKeyboard } from '../window/focus.ts'
import { showError, useWindow, type Editing } from '../window/state.ts'
import './name-editor.css'
import { saveName, type Refusal } from './save-name.ts'

const MESSAGE_WIDTH = 300

/** The editor, while a rename is open in this place. It covers the title in the nearest positioned element. */
export function NameEditorSlot({ surface, placeId }: Pick<Editing, 'surface' | 'placeId'>): ReactElement | null {
  const editing = useWindow((state) => state.editing)
  return editing?.surface === surface && editing.placeId === placeId ? <NameEditor editing={editing} /> : null
}

function NameEditor({ editing }: { editing: Editing }): ReactElement {
  const core = useCore()
  const input = useRef<HTMLInputElement>(null)
  const saving = useRef(false)
  const text = useWindow((state) => state.typedName ?? editing.name.text)
  const isPlain = useFromCore(() => (core.pane(editing.target) ?? core.tab(editing.target)) !== undefined)
  const [refusal, setRefusal] = useState<Refusal & { below: DOMRect | undefined }>()
  const messageId = useId()

  useEffect(() => {
    input.current?.focus()
    if (useWindow.getState().typedName === undefined) input.current?.select()
  }, [editing])

  const finish = (): void => {
    if (useWindow.getState().editing !== editing) return
    const hasKeyboard = document.activeElement === input.current
    useWindow.setState({ editing: undefined })
    if (editing.surface !== 'history' && editing.surface !== 'preview') returnKeyboard()
    else if (hasKeyboard) focusSearch()
  }
  const giveUp = ({ reason }: Refusal): void => {
    showError(`“${text}” was not saved. ${reason}`)
    finish()
  }
  const save = async (): Promise<void> => {
    if (saving.current) return
    saving.current = true
    const refused = await saveName(core, editing.target, text, refusal?.current ?? editing.name)
    saving.current = false
    if (!refused) finish()
    else if (!input.current || document.activeElement !== input.current) giveUp(refused)
    else setRefusal({ ...refused, below: input.current.getBoundingClientRect() })
  }
  const isConflict = refusal !== undefined && refusal.current !== editing.name
  const onChange = (typedName: string): void => {
    useWindow.setState({ typedName })
    if (!isConflict) setRefusal(undefined)
  }
  const onKeyDown = (event: KeyboardEvent): void => {
    event.stopPropagation()
    // These keys belong to the input method while it offers candidates.
    if (event.nativeEvent.isComposing) return
    if (event.key === 'Enter') void save()
    if (event.key === 'Escape') finish()
  }
  // Clicking away saves, but never over a rename that the person has only just been told of.
  const onBlur = (): void => {
    if (!document.hasFocus() || useWindow.getState().editing !== editing) return
    if (text === editing.name.text || text.trim() === '') finish()
    else if (refusal) giveUp(refusal)
    else void save()
  }

  return (
    <>
      <input
        ref={input}
        className="name-editor"
        aria-label="Name"
        aria-invalid={refusal !== undefined}
        aria-describedby={refusal && messageId}
        dir="auto"
        spellCheck={false}
        autoComplete="off"
        placeholder={isPlain ? 'Automatic title' : undefined}
        value={text}
        onChange={(event) => onChange(event.target.value)}
        onKeyDown={onKeyDown}
        onBlur={onBlur}
        onDoubleClick={(event) => event.stopPropagation()}
        onContextMenu={(event) => event.stopPropagation()}
      />
      {refusal?.below &&
        createPortal(
          <p
            id={messageId}
            role="alert"
            className="name-editor-message"
            style={{
              top: refusal.below.bottom + 6,
              left: Math.min(refusal.below.left, window.innerWidth - MESSAGE_WIDTH - 8),
              maxWidth: MESSAGE_WIDTH,
            }}
          >
            {refusal.reason} {isConflict && 'Press Enter to replace that, or Esc to keep it.'}
          </p>,
          document.body,
        )}
    </>
  )
}
