import { Clock, Folder } from 'lucide-react'
import { useState, type ReactElement } from 'react'
import { withTilde } from '../../src-shared/paths.ts'
import { useHomeDirectory } from '../core/handle.ts'
import { useCall } from '../core/use-call.ts'
import { FolderBrowser } from './folder-browser.tsx'
import { keepsEscape } from './modal.tsx'
import { useCombobox } from './use-combobox.ts'

interface Props {
  value: string
  recent: string[]
  autoFocus?: boolean
  onChange: (value: string) => void
}

const lastName = (path: string): string => /[^\\/]*$/.exec(path)?.[0] ?? ''

/** A path, with recent folders to pick from, completion as in a shell, and a browser. */
export function FolderField({ value, recent, autoFocus, onChange }: Props): ReactElement {
  const homeDirectory = useHomeDirectory()
  /** What the list answers to. Walking the list changes the field and leaves this alone. */
  const [query, setQuery] = useState<string>()
  const completed = useCall('completeFolder', query === undefined ? undefined : { path: query }, { keepsLast: true })
  const folders = completed.value?.folders ?? []
  const [state, setState] = useState<'blurred' | 'open' | 'closed'>('blurred')
  const [isBrowsing, setBrowsing] = useState(false)

  const shorten = (folder: string): string => withTilde(folder, homeDirectory)
  const known = recent.map(shorten).filter((folder) => folder.toLowerCase().includes(query?.toLowerCase() ?? ''))
  const choices = [...new Set([...known, ...folders.map(shorten)])]
  const active = choices.indexOf(value)
  const isShown = state === 'open' && choices.some((choice) => choice !== value)

  // Tab completes a name that is half typed. From a whole one, or a closed list, it goes on to the next field.
  const candidates = completed.input?.path === value ? folders : []
  const isWhole = value === '~' || active !== -1 || ['', ...candidates.map(lastName)].includes(lastName(value))
  const completion = isShown && !isWhole ? (candidates[0] ?? (/[\\/]/.test(value) ? undefined : known[0])) : undefined

  const type = (text: string): void => {
    onChange(text)
    setQuery(text)
    setState('open')
  }
  const { input, list, option } = useCombobox({
    items: choices,
    active,
    // The arrows go on from the current item even when the list is closed.
    isOpen: state !== 'blurred',
    onMove: onChange,
    onPick(choice) {
      onChange(choice)
      setState('closed')
    },
    onKeyDown(event) {
      if (event.key === 'ArrowDown' || event.key === 'ArrowUp') setState('open')
      if (event.key === 'Escape') setState('closed')
      if (event.key !== 'Tab' || event.shiftKey || completion === undefined) return
      event.preventDefault()
      type(`${shorten(completion)}/`)
    },
  })

  return (
    <div className="field">
      <div className="field-head">
        <label htmlFor={input.id}>Folder</label>
        <button type="button" onClick={() => setBrowsing(true)}>
          Browse…
        </button>
      </div>
      {isBrowsing && (
        <FolderBrowser
          from={value.trim() || '~'}
          onChoose={(folder) => onChange(shorten(folder))}
          onClose={() => setBrowsing(false)}
          afterClose={() => {
            document.getElementById(input.id ?? '')?.focus()
            setState('closed')
          }}
        />
      )}
      <input
        {...input}
        {...(isShown ? keepsEscape : { 'aria-expanded': false, 'aria-activedescendant': undefined })}
        className="folder-input"
        autoFocus={autoFocus}
        value={value}
        onChange={(event) => type(event.target.value)}
        onFocus={() => setState('open')}
        onBlur={() => setState('blurred')}
      />
      <ul {...list} className="menu folder-list" aria-label="Suggestions" hidden={!isShown}>
        {choices.map((choice, index) => (
          <li key={choice} {...option(choice, index)} className="menu-item">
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
