import { Clock, Folder } from 'lucide-react'
import { useEffect, useId, useState, type KeyboardEvent, type ReactElement } from 'react'
import { withTilde } from '../../src-shared/paths.ts'
import { core } from '../core/connection.ts'

interface Props {
  value: string
  recent: string[]
  homeDirectory: string
  onChange: (value: string) => void
}

/** A path, with recent folders to pick from and completion as in a shell. */
export function FolderField({ value, recent, homeDirectory, onChange }: Props): ReactElement {
  const id = useId()
  /** What the list answers to. Walking the list changes the field and leaves this alone. */
  const [query, setQuery] = useState<string>()
  const [completions, setCompletions] = useState<string[]>([])
  const [isOpen, setOpen] = useState(false)

  useEffect(() => {
    if (query === undefined) return undefined
    let isCurrent = true
    const take = ({ folders }: { folders: string[] }): void => {
      if (isCurrent) setCompletions(folders)
    }
    core.call('completeFolder', { path: query }).then(take, () => take({ folders: [] }))
    return () => {
      isCurrent = false
    }
  }, [query])

  const shorten = (folder: string): string => withTilde(folder, homeDirectory)
  const known = recent.map(shorten).filter((folder) => folder.toLowerCase().includes(query?.toLowerCase() ?? ''))
  const choices = [...new Set([...known, ...completions.map(shorten)])]
  const active = choices.indexOf(value)
  const isShown = isOpen && choices.some((choice) => choice !== value)

  useEffect(() => {
    document.getElementById(`${id}-${active}`)?.scrollIntoView({ block: 'nearest' })
  }, [id, active])

  const type = (text: string): void => {
    onChange(text)
    setQuery(text)
    setOpen(true)
  }
  const onKeyDown = (event: KeyboardEvent): void => {
    const step = { ArrowDown: active + 1, ArrowUp: Math.max(active, 0) - 1 }[event.key]
    const [best] = choices
    if (step !== undefined) {
      onChange(choices.at(step % choices.length) ?? value)
      setOpen(true)
    } else if (event.key === 'Tab' && !event.shiftKey && query && active === -1 && best && !value.endsWith('/')) {
      type(`${best}/`)
    } else {
      return
    }
    event.preventDefault()
  }

  return (
    <div className="field">
      <label htmlFor={id}>Folder</label>
      <input
        id={id}
        className="folder-input"
        role="combobox"
        aria-autocomplete="list"
        aria-expanded={isShown}
        aria-controls={`${id}-list`}
        aria-activedescendant={isShown && active !== -1 ? `${id}-${active}` : undefined}
        autoComplete="off"
        spellCheck={false}
        value={value}
        onChange={(event) => type(event.target.value)}
        onKeyDown={onKeyDown}
        onFocus={() => setOpen(true)}
        onBlur={() => setOpen(false)}
      />
      <ul
        id={`${id}-list`}
        className="menu folder-list"
        role="listbox"
        aria-label="Suggestions"
        tabIndex={-1}
        hidden={!isShown}
      >
        {choices.map((choice, index) => (
          <li
            key={choice}
            id={`${id}-${index}`}
            className="menu-item"
            role="option"
            aria-selected={index === active}
            onMouseDown={(event) => {
              event.preventDefault()
              onChange(choice)
              setOpen(false)
            }}
          >
            {known.includes(choice) ? <Clock size={13} aria-hidden /> : <Folder size={13} aria-hidden />}
            <span className="path">
              <bdi>{choice}</bdi>
            </span>
          </li>
        ))}
      </ul>
    </div>
  )
}
