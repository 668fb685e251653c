import { ArrowDown, ArrowUp, X } from 'lucide-react'
import { useEffect, useRef, useState, type KeyboardEvent, type ReactElement } from 'react'
import { useStore } from 'zustand'
import { useCall } from '../core/use-call.ts'
import '../ui/find-bar.css'
import { IconButton } from '../ui/icon-button.tsx'
import type { Chat } from './chats.ts'

/** Each search reads the whole conversation. */
const TYPING_MS = 150

interface Props {
  chat: Chat
  /** Raised to put the keyboard in the field again. */
  requests: number
  /** Hears of the text whose matches are now to be marked. */
  onFound: (text: string) => void
  onClose: () => void
}

/** It counts messages, and as in a terminal it starts at the latest and Enter goes back. */
export function Find({ chat: { paneId, transcript }, requests, onFound, onClose }: Props): ReactElement {
  const field = useRef<HTMLInputElement>(null)
  const [text, setText] = useState('')
  const round = useStore(transcript.store, ({ total }) => total)
  const options = { delayMs: TYPING_MS, round, keepsLast: true }
  const answer = useCall('findInChat', text === '' ? undefined : { target: paneId, text }, options)
  const { value, error, input } = text === '' ? {} : answer
  const [places, found] = [value?.places ?? [], input?.text ?? '']
  const [current, setCurrent] = useState<{ found: string; place?: number }>({ found })
  if (current.found !== found || (current.place === undefined && places.length > 0))
    setCurrent({ found, place: places.at(-1) })
  const index = places.indexOf(current.place ?? -1)

  useEffect(() => {
    field.current?.focus()
    field.current?.select()
  }, [requests])
  useEffect(() => {
    onFound(current.found)
    if (current.place !== undefined) void transcript.goTo(current.place)
  }, [transcript, current, onFound])

  const step = (by: number): void => setCurrent({ found, place: places.at((index + by) % places.length) })
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.nativeEvent.isComposing) return
    if (event.key === 'Escape') onClose()
    else if (event.key === 'Enter' && event.target === field.current) step(event.shiftKey ? 1 : -1)
    else return
    event.preventDefault()
  }
  const summary = error ? 'Failed' : places.length === 0 ? 'No results' : `${index + 1} of ${places.length}`
  return (
    <div className="find-bar" role="search" aria-label="Chat" onKeyDown={onKeyDown}>
      <input
        ref={field}
        className="bare"
        aria-label="Find"
        placeholder="Find"
        spellCheck={false}
        value={text}
        onChange={(event) => setText(event.target.value)}
      />
      <output data-missing={places.length === 0} title={error}>
        {found && summary}
      </output>
      <IconButton icon={ArrowUp} label="Previous match" title="Previous match (Enter)" onClick={() => step(-1)} />
      <IconButton icon={ArrowDown} label="Next match" title="Next match (Shift+Enter)" onClick={() => step(1)} />
      <IconButton icon={X} label="Close find" title="Close find (Esc)" onClick={onClose} />
    </div>
  )
}
