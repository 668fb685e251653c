import { useId, type ReactElement, type ReactNode } from 'react'

interface Props {
  label: string
  placeholder: string
  value: string
  onChange: (value: string) => void
  suggestions?: string[]
  /** Beside its label. */
  children?: ReactNode
}

export function TextField({ label, placeholder, value, onChange, suggestions, children }: Props): ReactElement {
  const id = useId()
  return (
    <div className="field">
      <div className="field-head">
        <label htmlFor={id}>{label}</label>
        {children}
      </div>
      <input
        id={id}
        list={suggestions && `${id}-list`}
        dir="auto"
        autoComplete="off"
        spellCheck={false}
        placeholder={placeholder}
        value={value}
        onChange={(event) => onChange(event.target.value)}
      />
      {suggestions && (
        <datalist id={`${id}-list`}>
          {suggestions.map((name) => (
            <option key={name} value={name} />
          ))}
        </datalist>
      )}
    </div>
  )
}
