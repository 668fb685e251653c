import { CaseSensitive, Regex, WholeWord } from 'lucide-react'
import { useEffect, useRef, type ReactElement } from 'react'
import { useStore } from 'zustand'
import { FindFrame } from '../ui/find-frame.tsx'
import { IconButton } from '../ui/icon-button.tsx'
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

  return (
    <FindFrame
      label="Terminal"
      field={field}
      text={state.text}
      isInvalid={state.isInvalid}
      onText={(text) => finder.change({ text })}
      onStep={(direction) => finder.step(direction)}
      onClose={() => finder.close()}
    >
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
    </FindFrame>
  )
}
