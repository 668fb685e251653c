import { useId, type KeyboardEvent, type ReactElement, type ReactNode, type SyntheticEvent } from 'react'
import { markOf } from '../../src-shared/attention.ts'
import { countOf } from '../../src-shared/count-of.ts'
import type { Failure } from '../../src-shared/errors.ts'
import type { Pane } from '../../src-shared/model.ts'
import { isMac } from '../platform.ts'
import { Problem } from '../ui/problem.tsx'
import { StateMark } from '../ui/state-mark.tsx'
import { useHeldKeys } from '../window/typed-ahead.ts'
import './landing.css'
import { causeOf } from '../ui/use-attempt.ts'

/* What the dialogs that commit, finish and open a pull request are made of. */

const LISTED = 200
const LIST = new Intl.ListFormat('en')

interface FormProps {
  /** The words on its button. */
  action: string
  /** It goes on if the dialog is closed. */
  isBusy: boolean
  isReady: boolean
  onSubmit: () => void
  onClose: () => void
  children: ReactNode
}

/** The keyboard starts in its first text field, or with none, on its button. */
function takeKeyboard(form: HTMLFormElement | null): void {
  const field = form?.querySelector<HTMLInputElement>('textarea, input[type=text]')
  ;(field ?? form?.querySelector<HTMLElement>('[type=submit]'))?.focus()
  if (field?.dataset['suggested'] === 'true') field.select()
  else field?.setSelectionRange(field.value.length, field.value.length)
}

export function LandingForm({ action, isBusy, isReady, onSubmit, onClose, children }: FormProps): ReactElement {
  const canSubmit = isReady && !isBusy
  const submit = (event: SyntheticEvent): void => {
    event.preventDefault()
    if (canSubmit) onSubmit()
  }
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key !== 'Enter') return
    // On macOS the key that opens Finish ends in Enter, and may still be held.
    if (event.repeat && !(event.target instanceof HTMLTextAreaElement)) event.preventDefault()
    else if (!event.repeat && (isMac ? event.metaKey : event.ctrlKey)) submit(event)
  }
  return (
    <form ref={takeKeyboard} className="landing" onSubmit={submit} onKeyDown={onKeyDown}>
      <div className="landing-body">{children}</div>
      <div className="modal-buttons">
        <button type="button" className="button" onClick={onClose}>
          {isBusy ? 'Hide' : 'Cancel'}
        </button>
        {/* Not `disabled`, which would drop the keyboard. */}
        <button type="submit" className="button button-primary" aria-disabled={!canSubmit}>
          {action}
          {!isBusy && <kbd aria-hidden>{isMac ? '⌘↩' : 'Ctrl+Enter'}</kbd>}
        </button>
      </div>
    </form>
  )
}

interface FieldProps {
  label: string
  typed: string | undefined
  suggested: string
  /** With none, it is one line. */
  rows?: number
  onChange: (text: string) => void
}

export function TextField({ label, typed, suggested, rows, onChange }: FieldProps): ReactElement {
  const id = useId()
  const field = {
    id,
    dir: 'auto',
    value: typed ?? suggested,
    'data-suggested': typed === undefined,
    onChange: ({ target }: { target: { value: string } }) => onChange(target.value),
  }
  return (
    <div className="landing-field">
      <label htmlFor={id}>{label}</label>
      {rows === undefined ? <input type="text" autoComplete="off" {...field} /> : <textarea rows={rows} {...field} />}
    </div>
  )
}

const scrollToEnd = (element: HTMLElement | null): void => element?.scrollTo(0, element.scrollHeight)
const bringIntoView = (element: HTMLElement | null): void => element?.scrollIntoView({ block: 'nearest' })

function Output({ text }: { text: string | undefined }): ReactElement | null {
  // A progress line is drawn over and over, and only its last form is of use.
  const lines = (text ?? '').split(/\r*\n/).map((line) => line.split('\r').findLast(Boolean) ?? '')
  const shown = lines.join('\n').trimEnd()
  return shown === '' ? null : (
    <pre ref={scrollToEnd} className="inset landing-box" role="log" aria-label="Output" tabIndex={0}>
      {shown}
    </pre>
  )
}

export interface Item {
  name: string
  before?: string
  after?: ReactNode
}

export function ItemList({ label, items }: { label: string; items: Item[] }): ReactElement | null {
  return items.length === 0 ? null : (
    <ul className="inset landing-box landing-items" aria-label={label} tabIndex={0}>
      {items.slice(0, LISTED).map(({ name, before, after }, index) => (
        <li key={index}>
          {before && <span className="landing-item-kind">{before}</span>}
          <bdi>{name}</bdi>
          {after}
        </li>
      ))}
      {items.length > LISTED && <li>and {items.length - LISTED} more</li>}
    </ul>
  )
}

export function FailureReport({ failure }: { failure: Failure | undefined }): ReactElement | undefined {
  const files = failure?.files ?? []
  // The core's own words name the files too, and go on to advise a script.
  const inTheWay = `This would overwrite ${countOf(files.length, 'file')} of your own in the base's checkout, so nothing was changed. Commit or move ${files.length === 1 ? 'it' : 'them'} first.`
  return (
    failure && (
      <div ref={bringIntoView} className="landing-failure">
        <Problem text={failure.code === 'WOULD_LOSE_WORK' && files.length > 0 ? inTheWay : causeOf(failure)} />
        <ItemList label="Files" items={files.map((name) => ({ name }))} />
        <Output text={failure.output} />
      </div>
    )
  )
}

export function WorkingNote({ panes, children }: { panes: Pane[]; children: string }): ReactElement | undefined {
  const [first] = panes
  const names = LIST.format(panes.map(({ title }) => `“${title}”`))
  const places = LIST.format(new Set(panes.map(({ worktree }) => worktree?.branch ?? 'this worktree')))
  return (
    first && (
      <p className="landing-note landing-working" role="status">
        <StateMark state={markOf(first)} />
        <span>
          {names} {panes.length === 1 ? 'is' : 'are'} still at work in {places}. {children}
        </span>
      </p>
    )
  )
}

interface DoneProps {
  output?: string
  onClose: () => void
  children: ReactNode
}

/** In place of a form whose work is done, when there is something to read. */
export function Done({ output, onClose, children }: DoneProps): ReactElement {
  return (
    <div className="landing">
      <div className="landing-body">
        <p className="modal-text landing-line" role="status">
          {children}
        </p>
        <Output text={output} />
      </div>
      <div className="modal-buttons">
        <button type="button" className="button button-primary" autoFocus onClick={onClose}>
          Done
        </button>
      </div>
    </div>
  )
}

/** In place of a form that cannot be shown, or not yet. */
export function Waiting({ problem }: { problem: string | undefined }): ReactElement {
  useHeldKeys(problem === undefined, '.landing')
  return problem === undefined ? <div className="landing-waiting" aria-busy /> : <Problem text={problem} />
}
