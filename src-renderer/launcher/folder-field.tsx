import { Clock, Folder } from 'lucide-react'
import { useEffect, useId, useState, type KeyboardEvent, type ReactElement } from 'react'
import { withTilde } from '../../src-shared/paths.ts'
import { useCore } from '../core/handle.ts'

interface Props {
  value: string
  recent: string[]
  homeDirectory: string
  onChange: (value: string) => void
}

/** A path, with recent folders to pick from and completion as in a shell. */
export function FolderField({ value, recent, homeDirectory, onChange }: Props): ReactElement {
  const core = useCore()
  const id = useId()
  /** What the list answers to. Walking the list changes the field and leaves this alone. */
  const [query, setQuery] = useState<string>()
  const [completions, setCompletions] = useState<{ to?: string; folders: string[] }>({ folders: [] })
  const [isOpen, setOpen] = useState(false)

  useEffect(() => {
    if (query === undefined) return undefined
    let isCurrent = true
    const take = ({ folders }: { folders: string[] }): void => {
      if (isCurrent) setCompletions({ to: query, folders })
    }
    core.call('completeFolder', { path: query }).then(take, () => take({ folders: [] }))
    return () => {
      isCurrent = false
    }
  }, [core, query])

  const shorten = (folder: string): string => withTilde(folder, homeDirectory)
  const known = recent.map(shorten).filter((folder) => folder.toLowerCase().includes(query?.toLowerCase() ?? ''))
  const choices = [...new Set([...known, ...completions.folders.map(shorten)])]
  const active = choices.indexOf(value)
  const isShown = isOpen && choices.some((choice) => choice !== value)

  useEffect(() => {
    document.getElementById(`${id}-${active}`)?.scrollIntoView({ block: 'nearest' })
  }, [id, active])

  useEffect(() => {
    if (!isShown) return undefined
    const closeList = (event: globalThis.KeyboardEvent): void => {
      if (event.key !== 'Escape' || event.isComposing) return
      event.stopPropagation()
      setOpen(false)
    }
    // A dialog hears Esc on the document, before the field would.
    window.addEventListener('keydown', closeList, true)
    return () => window.removeEventListener('keydown', closeList, true)
  }, [isShown])

  // Tab completes a name that is half typed. From a whole one, or a closed list, it goes on to the next field.
  const lastName = (path: string): string => /[^\\/]*$/.exec(path)?.[0] ?? ''
  const candidates = completions.to === value ? completions.folders : []
  const isWhole =
    lastName(value) === '' ||
    value === '~' ||
    active !== -1 ||
    candidates.some((path) => lastName(path) === lastName(value))
  const completion = isShown && !isWhole ? (candidates[0] ?? (/[\\/]/.test(value) ? undefined : known[0])) : undefined

  const type = (text: string): void => {
    onChange(text)
    setQuery(text)
    setOpen(true)
  }
  const onKeyDown = (event: KeyboardEvent): void => {
    const step = { ArrowDown: active + 1, ArrowUp: Math.max(active, 0) - 1 }[event.key]
    if (step !== undefined) {
      onChange(choices.at(step % choices.length) ?? value)
      setOpen(true)
    } else if (event.key === 'Tab' && !event.shiftKey && completion !== undefined) {
      type(`${shorten(completion)}/`)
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
