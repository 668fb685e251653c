import { ArrowDown, ArrowUp, CaseSensitive, Regex, WholeWord, X } from 'lucide-react'
import { useEffect, useRef, type KeyboardEvent, type ReactElement } from 'react'
import { useStore } from 'zustand'
import { IconButton } from '../ui/icon-button.tsx'
import '../ui/find-bar.css'
import { MATCH_LIMIT, type Finder, type FindState } from './finder.ts'

const TOGGLES = [
  ['caseSensitive', 'Match case', CaseSensitive],
  ['wholeWord', 'Whole word', WholeWord],
  ['regex', 'Regular expression', Regex],
] as const

function summaryOf({ text, isInvalid, index, count }: FindState): string {
  if (text === '') return ''
  if (isInvalid) return 'Bad pattern'
  if (count === 0) return 'No results'
  const total = count >= MATCH_LIMIT ? `${MATCH_LIMIT}+` : count
  return index < 0 ? `${total} found` : `${index + 1} of ${total}`
}

export function FindBar({ finder }: { finder: Finder }): ReactElement | null {
  const state = useStore(finder.store)
  const field = useRef<HTMLInputElement>(null)
  useEffect(() => {
    if (!state.wantsFocus) return
    field.current?.focus()
    field.current?.select()
    finder.store.setState({ wantsFocus: false })
  }, [finder, state.wantsFocus])
  if (!state.isOpen) return null

  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.nativeEvent.isComposing) return
    if (event.key === 'Escape') finder.close()
    else if (event.key === 'Enter' && event.target === field.current) finder.step(event.shiftKey ? 'next' : 'previous')
    else return
    event.preventDefault()
  }
  const actions = [
    ['Previous match', 'Enter', ArrowUp, () => finder.step('previous')],
    ['Next match', 'Shift+Enter', ArrowDown, () => finder.step('next')],
    ['Close find', 'Esc', X, () => finder.close()],
  ] as const

  return (
    <div className="find-bar" role="search" aria-label="Terminal" onKeyDown={onKeyDown}>
      <input
        ref={field}
        className="bare"
        aria-label="Find"
        placeholder="Find"
        spellCheck={false}
        aria-invalid={state.isInvalid}
        value={state.text}
        onChange={(event) => finder.change({ text: event.target.value })}
      />
      <output data-missing={state.count === 0}>{summaryOf(state)}</output>
      {TOGGLES.map(([option, label, icon]) => (
        <IconButton
          key={option}
          icon={icon}
          label={label}
          aria-pressed={state[option]}
          onClick={() => finder.change({ [option]: !state[option] })}
        />
      ))}
      <span className="find-divider" />
      {actions.map(([label, key, icon, run]) => (
        <IconButton key={label} icon={icon} label={label} title={`${label} (${key})`} onClick={run} />
      ))}
    </div>
  )
}
