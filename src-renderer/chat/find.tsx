import { useEffect, useRef, useState, type ReactElement } from 'react'
import { useStore } from 'zustand'
import { useCall } from '../core/use-call.ts'
import { FindFrame } from '../ui/find-frame.tsx'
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

/** It counts messages, and starts at the latest. */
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

  const step = (direction: 'previous' | 'next'): void =>
    setCurrent({ found, place: places.at((index + (direction === 'next' ? 1 : -1)) % places.length) })
  const summary = error ? 'Failed' : places.length === 0 ? 'No results' : `${index + 1} of ${places.length}`
  return (
    <FindFrame label="Chat" field={field} text={text} onText={setText} onStep={step} onClose={onClose}>
      <output data-missing={places.length === 0} title={error}>
        {found && summary}
      </output>
    </FindFrame>
  )
}
