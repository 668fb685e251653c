import { ArrowDown, ArrowUp, X } from 'lucide-react'
import type { KeyboardEvent, ReactElement, ReactNode, RefObject } from 'react'
import './find-bar.css'
import { IconButton } from './icon-button.tsx'

interface Props {
  /** Of what is searched. */
  label: string
  field: RefObject<HTMLInputElement | null>
  text: string
  isInvalid?: boolean
  /** Which way Enter goes. It is back unless given, since most searches start at the latest. */
  enterGoes?: 'previous' | 'next'
  onText: (text: string) => void
  onStep: (direction: 'previous' | 'next') => void
  onClose: () => void
  /** The count of matches, and any options. */
  children: ReactNode
}

/** The field, keys and buttons of a pane's Find. */
export function FindFrame(props: Props): ReactElement {
  const { label, field, text, isInvalid, enterGoes = 'previous', onText, onStep, onClose, children } = props
  const isForward = enterGoes === 'next'
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.nativeEvent.isComposing) return
    if (event.key === 'Escape') onClose()
    else if (event.key === 'Enter' && event.target === field.current)
      onStep(event.shiftKey === isForward ? 'previous' : 'next')
    else return
    event.preventDefault()
  }
  const actions = [
    ['Previous match', isForward ? 'Shift+Enter' : 'Enter', ArrowUp, () => onStep('previous')],
    ['Next match', isForward ? 'Enter' : 'Shift+Enter', ArrowDown, () => onStep('next')],
    ['Close find', 'Esc', X, () => onClose()],
  ] as const

  return (
    <div className="find-bar" role="search" aria-label={label} onKeyDown={onKeyDown}>
      <input
        ref={field}
        className="bare"
        aria-label="Find"
        placeholder="Find"
        spellCheck={false}
        aria-invalid={isInvalid}
        value={text}
        onChange={(event) => onText(event.target.value)}
      />
      {children}
      {actions.map(([name, key, icon, run]) => (
        <IconButton key={name} icon={icon} label={name} title={`${name} (${key})`} onClick={run} />
      ))}
    </div>
  )
}
