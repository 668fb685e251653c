import { ChevronDown } from 'lucide-react'
import { useState, type ReactElement } from 'react'
import type { Choice } from '../../src-shared/chat.ts'
import { keepsEscape } from '../ui/modal.tsx'
import { useCombobox } from '../ui/use-combobox.ts'

interface Props {
  label: string
  value: string
  models: Choice[]
  onChange: (value: string) => void
}

const DEFAULT: Choice = { id: '', label: 'Default' }

/** Any model can be typed. The list has those that are known. */
export function ModelField({ label, value, models, onChange }: Props): ReactElement {
  /** What the list answers to while it is open. */
  const [query, setQuery] = useState<string>()
  const choices = [DEFAULT, ...models].filter(({ id }) => id.toLowerCase().includes(query?.toLowerCase() ?? ''))
  const isShown = query !== undefined && choices.some(({ id }) => id !== value)
  const { input, list, option } = useCombobox({
    items: choices,
    active: choices.findIndex(({ id }) => id === value),
    isOpen: isShown,
    onMove: ({ id }) => onChange(id),
    onPick({ id }) {
      onChange(id)
      setQuery(undefined)
    },
    onKeyDown({ key }) {
      if (key === 'ArrowDown' || key === 'ArrowUp') setQuery(query ?? '')
      if (key === 'Escape') setQuery(undefined)
    },
  })
  return (
    <div className="field">
      <input
        {...input}
        {...(isShown && keepsEscape)}
        aria-label={label}
        placeholder="Default"
        value={value}
        onChange={({ target }) => {
          onChange(target.value)
          setQuery(target.value)
        }}
        onClick={() => setQuery('')}
        onBlur={() => setQuery(undefined)}
      />
      <ChevronDown size={14} strokeWidth={3} aria-hidden />
      <ul {...list} className="menu model-list" aria-label="Known names" hidden={!isShown}>
        {choices.map((choice, index) => (
          <li key={choice.id} {...option(choice, index)} className="menu-item">
            <span className="title">{choice.id || choice.label}</span>
          </li>
        ))}
      </ul>
    </div>
  )
}
