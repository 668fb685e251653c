import { ChevronDown, ChevronUp, Pencil, SendHorizontal, X } from 'lucide-react'
import type { ReactElement } from 'react'
import { noteOn, type Queued } from '../../src-shared/queue.ts'
import { IconButton } from '../ui/icon-button.tsx'

/** More than its two lines can show. */
const SHOWN_LENGTH = 600

interface Props {
  prompt: Queued
  /** From 1. */
  place: number
  isLast: boolean
  /** Undefined while another is being edited. */
  onEdit: (() => void) | undefined
  onMove: (place: number) => void
  onSend: () => void
  onRemove: () => void
}

export function PromptRow({ prompt, place, isLast, onEdit, onMove, onSend, onRemove }: Props): ReactElement {
  const { sending, unsure, elsewhere } = prompt
  const [text, note] = [prompt.text.slice(0, SHOWN_LENGTH), noteOn(prompt)]
  // One that is `disabled` would drop the keyboard as its prompt reaches the end.
  const does = (act: (() => void) | undefined): object => ({ 'aria-disabled': !act, onClick: act, size: 14 })
  return (
    <>
      <div className="queue-text" onDoubleClick={sending ? undefined : onEdit}>
        <p dir="auto" title={text}>
          {text}
        </p>
        {note && <small data-needs-you={!sending}>{note}</small>}
      </div>
      {!sending && (
        <div className="queue-actions">
          <IconButton icon={Pencil} label="Edit" {...does(onEdit)} />
          <IconButton icon={ChevronUp} label="Move Up" {...does(place > 1 ? () => onMove(place - 1) : undefined)} />
          <IconButton icon={ChevronDown} label="Move Down" {...does(isLast ? undefined : () => onMove(place + 1))} />
          <IconButton
            icon={SendHorizontal}
            label={unsure ? 'Send Again' : 'Send Now'}
            {...does(elsewhere ? undefined : onSend)}
          />
          <IconButton icon={X} label="Remove" {...does(onRemove)} />
        </div>
      )}
    </>
  )
}
