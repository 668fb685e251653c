import { useEffect, useLayoutEffect, useRef, useState, type ReactElement } from 'react'
import type { Pane } from '../../src-shared/model.ts'
import { useCall } from '../core/use-call.ts'
import { Problem } from '../ui/problem.tsx'

/** Only for the one screen that is shown, and only while its agent is printing. */
const REFRESH_MS = 1000

/** A pane's screen as text, with its end in sight. */
export function Screen({ pane }: { pane: Pane }): ReactElement {
  const { id, state } = pane
  const [looks, setLooks] = useState(0)
  const { value, error } = useCall('capture', { target: id }, { round: [state, looks], keepsLast: true })
  useEffect(() => {
    const look = (): void => setLooks((count) => count + 1)
    const isPrinting = ['working', 'starting', 'running'].includes(state)
    // A state is reported a moment before the screen that goes with it is drawn.
    const timer = isPrinting ? setInterval(look, REFRESH_MS) : setTimeout(look, REFRESH_MS / 2)
    return () => clearInterval(timer)
  }, [state])

  const screen = useRef<HTMLPreElement>(null)
  const isAtEnd = useRef(true)
  const text = value?.text.replace(/\n{3,}/g, '\n\n').trimEnd()
  useLayoutEffect(() => {
    if (isAtEnd.current) screen.current?.scrollTo({ top: screen.current.scrollHeight })
  }, [text])
  if (!text) return <Problem text={error} />
  return (
    <pre
      ref={screen}
      className="inbox-text inbox-screen"
      role="group"
      aria-label="Screen"
      data-mode={pane.mode}
      tabIndex={0}
      onScroll={({ currentTarget: { scrollTop, clientHeight, scrollHeight } }) => {
        isAtEnd.current = scrollTop + clientHeight >= scrollHeight - 1
      }}
    >
      {text}
    </pre>
  )
}
