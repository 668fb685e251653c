import { ChevronLeft, ChevronRight } from 'lucide-react'
import { use, useState, type ReactElement } from 'react'
import stripAnsi from 'strip-ansi'
import { useCall } from '../core/use-call.ts'
import { IconButton } from '../ui/icon-button.tsx'
import { Problem } from '../ui/problem.tsx'
import { CopyButton } from './copy-button.tsx'
import { ReadingContext, Text } from './reading.tsx'

/** The way to the rest of an item that is cut. */
export function WholeText({ id }: { id: string }): ReactElement {
  const [isOpen, setOpen] = useState(false)
  return (
    <>
      <p className="chat-note">
        This is too long to show whole.{' '}
        <button type="button" className="link-button" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          {isOpen ? 'Hide the rest' : 'Read all of it'}
        </button>
      </p>
      {isOpen && <Parts id={id} />}
    </>
  )
}

/** One part at a time, however many there are. */
function Parts({ id }: { id: string }): ReactElement {
  const { target } = use(ReadingContext)
  const [from, setFrom] = useState(0)
  const { value, error, input } = useCall('chatText', { target, id, from }, { keepsLast: true })
  const [partLength, setPartLength] = useState<number>()
  if (partLength === undefined && value?.next !== undefined) setPartLength(value.next)
  const { text = '', next, total = 0 } = value ?? {}
  const length = partLength ?? Math.max(1, total)
  const [part, parts] = [Math.round(from / length) + 1, Math.max(1, Math.ceil(total / length))]
  return (
    <div className="tool-box whole-text" role="group" aria-label="Whole text">
      <div className="whole-text-bar">
        <IconButton
          icon={ChevronLeft}
          label="Previous Part"
          disabled={from === 0}
          onClick={() => setFrom(Math.max(0, from - length))}
        />
        <IconButton
          icon={ChevronRight}
          label="Next Part"
          disabled={next === undefined}
          onClick={() => setFrom(next ?? from)}
        />
        <input
          type="range"
          aria-label="Part"
          min={1}
          max={parts}
          value={part}
          onChange={(event) => setFrom((event.target.valueAsNumber - 1) * length)}
        />
        <span>{`Part ${part.toLocaleString('en')} of ${parts.toLocaleString('en')}`}</span>
      </div>
      <div className="tool-output">
        <CopyButton label="Copy Part" text={text} />
        <pre key={input?.from} tabIndex={0}>
          <Text>{stripAnsi(text)}</Text>
        </pre>
      </div>
      <Problem text={error} />
    </div>
  )
}
