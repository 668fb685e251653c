import { MessageCircleQuestion, ShieldQuestion } from 'lucide-react'
import { useId, useImperativeHandle, useRef, useState, type KeyboardEvent, type ReactElement, type Ref } from 'react'
import { useStore } from 'zustand'
import type { ChatRequest, Choice } from '../../src-shared/chat.ts'
import { messageOf, toFailure } from '../../src-shared/errors.ts'
import { useBindings } from '../commands/bindings.ts'
import { keyHint } from '../commands/keys.ts'
import { useCore } from '../core/handle.ts'
import { ignoreRestOfDoubleClick } from '../ui/double-click.ts'
import { keepsEscape } from '../ui/modal.tsx'
import { Problem } from '../ui/problem.tsx'
import { rove } from '../ui/roving.ts'
import { showBriefly } from '../window/state.ts'
import { answerDraftOf } from './answer-drafts.ts'
import { Markdown } from './markdown.tsx'
import './request.css'
import { ToolDetails } from './tool-details.tsx'
import { madeVisible } from './visible.ts'

export interface RequestHandle {
  answer(choice: 'allow' | 'deny'): void
}

interface Props {
  paneId: string
  request: ChatRequest
  /** Before its buttons go, so that the keyboard is not left nowhere. */
  onAnswer: () => void
  /** Once the agent has the answer. */
  onAnswered?: () => void
  /** Each control names a key, in `aria-keyshortcuts`. It is for what is around it to act on them. */
  isNumbered?: boolean
  ref?: Ref<RequestHandle>
}

interface Answering {
  request: ChatRequest
  /** The field for the user's own words. */
  field: ReactElement
  hasText: boolean
  /** For a choice's id, if it is numbered. */
  keyOf: (id: string) => string | undefined
  answer: (choices: string[]) => void
}

/** To deny is always 0, so that no number denies one request and allows the next. */
function numberOf({ choices }: ChatRequest, id: string): string | undefined {
  const place = choices.filter((choice) => choice.id !== 'deny').findIndex((choice) => choice.id === id)
  return id === 'deny' ? '0' : place < 9 ? String(place + 1) : undefined
}

function Key({ name }: { name: string | undefined }): ReactElement | false {
  return name !== undefined && <kbd aria-hidden>{name}</kbd>
}

/** What the agent asks. It never takes the keyboard, so no key that was meant for the composer can answer it. */
export function Request({ paneId, request, onAnswer, onAnswered, isNumbered, ref }: Props): ReactElement {
  const core = useCore()
  const titleId = useId()
  const { id, kind, title, tool, plan, isSecret } = request
  const isPermission = kind === 'permission'
  const [draft] = useState(() => answerDraftOf(core, paneId, id))
  const { text, chosen } = useStore(draft)
  const [isSending, setSending] = useState(false)
  const [problem, setProblem] = useState<string>()

  const answer = (choices: string[]): void => {
    if (isSending) return
    const [isDenial, words] = [choices.includes('deny'), isSecret ? text : text.trim()]
    ignoreRestOfDoubleClick()
    onAnswer()
    setSending(true)
    setProblem(undefined)
    core
      .call('answer', {
        target: paneId,
        request: id,
        choices,
        text: (isPermission === isDenial && words) || undefined,
      })
      .then(onAnswered)
      .catch((error: unknown) =>
        // The request is about to go, and would take a problem of its own with it.
        toFailure(error).code === 'NOT_ASKING'
          ? showBriefly('That request was already over, so your answer did not count.')
          : setProblem(messageOf(error)),
      )
      .finally(() => setSending(false))
  }
  useImperativeHandle(ref, () => ({ answer: (choice) => answer([choice]) }))

  const fieldName = isPermission ? 'Reason to deny' : 'Your own answer'
  const field = (
    <span className="request-own">
      <input
        {...keepsEscape}
        aria-keyshortcuts={isNumbered ? '-' : undefined}
        type={isSecret ? 'password' : 'text'}
        className="request-field"
        aria-label={fieldName}
        placeholder={isPermission ? 'Or say what to do instead' : fieldName}
        autoComplete="off"
        value={text}
        onChange={(event) => draft.setState({ text: event.target.value })}
      />
      <Key name={isNumbered ? '-' : undefined} />
    </span>
  )
  const keyOf = (choice: string): string | undefined => (isNumbered ? numberOf(request, choice) : undefined)
  const answering = { request, field, hasText: text.trim() !== '', keyOf, answer }
  const Icon = isPermission ? ShieldQuestion : MessageCircleQuestion
  return (
    <div className="request" role="group" aria-labelledby={titleId} aria-busy={isSending}>
      <p className="request-title" role="alert">
        <Icon size="1.15em" aria-hidden />
        <span id={titleId}>{madeVisible(title)}</span>
      </p>
      {(tool ?? plan) && (
        <div className="request-details" tabIndex={0}>
          {tool && <ToolDetails tool={tool} />}
          {plan && <Markdown text={plan} />}
        </div>
      )}
      {isPermission ? (
        <Permission {...answering} />
      ) : (
        <Question {...answering} chosen={chosen} setChosen={(ids) => draft.setState({ chosen: ids })} />
      )}
      <Problem text={problem} />
    </div>
  )
}

/** Enter in the field, which a form would give to its first button. */
function onEnterInField(run: () => void): (event: KeyboardEvent) => void {
  return ({ key, target, nativeEvent }) => {
    if (key === 'Enter' && !nativeEvent.isComposing && target instanceof HTMLInputElement) run()
  }
}

function Permission({ request: { choices }, field, hasText, keyOf, answer }: Answering): ReactElement {
  useBindings()
  const button = ({ id, label }: Choice): ReactElement => (
    <button
      key={id}
      type="button"
      className={id === 'allow' ? 'button button-primary' : 'button'}
      aria-keyshortcuts={keyOf(id)}
      onClick={() => answer([id])}
    >
      {id === 'allow' ? 'Allow' : id === 'deny' ? 'Deny' : madeVisible(label)}
      <Key name={keyOf(id)} />
      {(id === 'allow' || id === 'deny') && !keyOf(id) && (
        <span className="button-key" aria-hidden>
          {keyHint(id)}
        </span>
      )}
    </button>
  )
  return (
    <>
      <div
        className="request-answers"
        onKeyDown={(event) => {
          rove(event, 'button', ['ArrowLeft', 'ArrowRight'])
          if (hasText) onEnterInField(() => answer(['deny']))(event)
        }}
      >
        {choices.map(button)}
        {field}
      </div>
      {choices.map(
        ({ id, label, description }) =>
          description && (
            <p key={id} className="chat-note request-scope">
              {madeVisible(`${label}: ${description}`)}
            </p>
          ),
      )}
    </>
  )
}

interface Choosing extends Answering {
  chosen: string[]
  setChosen: (ids: string[]) => void
}

function Question({ request, field, hasText, keyOf, answer, chosen, setChosen }: Choosing): ReactElement {
  const { choices, multiple, takesText } = request
  const list = useRef<HTMLDivElement>(null)
  const isReady = hasText || chosen.length > 0
  const submitKey = multiple && keyOf('deny') && 'Enter'
  const choose = (id: string): void => {
    if (multiple) setChosen(chosen.includes(id) ? chosen.filter((other) => other !== id) : [...chosen, id])
    else answer([id])
  }
  // Shift+Tab from the composer comes to this row first.
  const onKeyBelowChoices = (event: KeyboardEvent): void => {
    if (event.key === 'ArrowUp' && !event.nativeEvent.isComposing)
      list.current?.querySelector<HTMLElement>('button:last-child')?.focus()
    else onEnterInField(() => isReady && answer(chosen))(event)
  }
  return (
    <>
      <div
        ref={list}
        className="request-choices"
        onKeyDown={(event) => rove(event, 'button', ['ArrowUp', 'ArrowDown'])}
      >
        {choices.map(({ id, label, description }) => (
          <button
            key={id}
            type="button"
            role={multiple && 'checkbox'}
            aria-checked={multiple && chosen.includes(id)}
            aria-label={label}
            aria-description={description}
            aria-keyshortcuts={keyOf(id)}
            onClick={() => choose(id)}
          >
            <Key name={keyOf(id)} />
            <b>{label}</b>
            {description && <span>{description}</span>}
          </button>
        ))}
      </div>
      <div className="request-answers" onKeyDown={onKeyBelowChoices}>
        {!choices.some(({ id }) => id === 'deny') && (
          <button type="button" className="button" aria-keyshortcuts={keyOf('deny')} onClick={() => answer(['deny'])}>
            Dismiss
            <Key name={keyOf('deny')} />
          </button>
        )}
        {takesText && field}
        {(multiple ?? takesText) && (
          <button
            type="button"
            className="button button-primary"
            aria-keyshortcuts={submitKey}
            disabled={!isReady}
            onClick={() => answer(chosen)}
          >
            Answer
            <Key name={submitKey} />
          </button>
        )}
      </div>
    </>
  )
}
