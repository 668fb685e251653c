import { useId, useState, type ComponentProps, type KeyboardEvent, type ReactNode } from 'react'
import { useStore } from 'zustand'
import { useCall } from '../core/use-call.ts'
import '../ui/menu.css'
import type { Chat } from './chats.ts'
import { mentionOf, suggestCommands, type Mention, type Suggestion } from './mentions.ts'

/** Each search for a file runs git. */
const TYPING_MS = 60

interface Suggestions {
  list: ReactNode
  field: ComponentProps<'textarea'>
  /** Returns whether the key was the list's. */
  takeKey: (event: KeyboardEvent) => boolean
}

const keepInView = (option: HTMLElement | null): void => option?.scrollIntoView({ block: 'nearest' })

/** The list of commands or files over the composer. Downshift would make the field a combobox, of one line. */
export function useSuggestions(chat: Chat, mention: Mention | undefined, pick: (text: string) => void): Suggestions {
  const id = useId()
  const commands = useStore(chat.store, (state) => state.commands)
  const wanted = mention?.sign === '@' ? { target: chat.paneId, query: mention.query } : undefined
  const files = useCall('completeFile', wanted, { delayMs: TYPING_MS, keepsLast: true })
  const typed = mention && mention.sign + mention.query
  const [walk, setWalk] = useState({ typed, active: 0, isClosed: false })
  if (walk.typed !== typed) setWalk({ typed, active: 0, isClosed: false })

  let options: Suggestion[] = []
  if (mention?.sign === '/') options = suggestCommands(commands, mention.query)
  if (mention?.sign === '@')
    options = (files.value?.paths ?? []).map((path) => ({ text: mentionOf(path), label: path }))
  const active = Math.min(walk.active, options.length - 1)
  const current = walk.isClosed ? undefined : options[active]

  const takeKey = ({ key, shiftKey }: KeyboardEvent): boolean => {
    if (!current || shiftKey) return false
    const step = { ArrowDown: 1, ArrowUp: -1 }[key]
    // A command that has been typed in full is sent.
    const picks = key === 'Tab' || (key === 'Enter' && current.label !== typed)
    if (step) setWalk({ ...walk, active: (active + step + options.length) % options.length })
    else if (key === 'Escape') setWalk({ ...walk, isClosed: true })
    else if (!picks) return false
    // The files in the list may still be those for what was typed before.
    else if (!wanted || files.input?.query === wanted.query) pick(current.text)
    return true
  }
  const list = current && (
    <ul
      id={id}
      className="menu suggestions"
      role="listbox"
      aria-label="Suggestions"
      onMouseDown={(event) => event.preventDefault()}
    >
      {options.map(({ text, label, hint, description }, index) => (
        <li
          key={index}
          id={`${id}-${index}`}
          ref={index === active ? keepInView : undefined}
          className="menu-item"
          role="option"
          aria-selected={index === active}
          onClick={() => pick(text)}
        >
          <code className="path">
            <bdi>{label}</bdi>
          </code>
          {hint && <code className="title">{hint}</code>}
          {description && <span className="title">{description}</span>}
        </li>
      ))}
    </ul>
  )
  const field = { 'aria-controls': current && id, 'aria-activedescendant': current && `${id}-${active}` }
  return { list, field: { 'aria-autocomplete': 'list', ...field }, takeKey }
}
