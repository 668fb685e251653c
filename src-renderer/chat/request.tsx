import { MessageCircleQuestion, ShieldQuestion } from 'lucide-react'
import { useId, useImperativeHandle, useState, type KeyboardEvent, type ReactElement, type Ref } from 'react'
import type { ChatRequest, Choice } from '../../src-shared/chat.ts'
import { messageOf, toFailure } from '../../src-shared/errors.ts'
import { useBindings } from '../commands/bindings.ts'
import { keyHint } from '../commands/keys.ts'
import { useCore } from '../core/handle.ts'
import { ignoreRestOfDoubleClick } from '../ui/double-click.ts'
import { Problem } from '../ui/problem.tsx'
import { rove } from '../ui/roving.ts'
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
  ref: Ref<RequestHandle>
}

interface Answering {
  request: ChatRequest
  /** The field for the user's own words. */
  field: ReactElement
  hasText: boolean
  answer: (choices: string[]) => void
}

/** What the agent asks. It never takes the keyboard, so no key that was meant for the composer can answer it. */
export function Request({ paneId, request, onAnswer, ref }: Props): ReactElement {
  const core = useCore()
  const titleId = useId()
  const { id, kind, title, tool, plan, isSecret } = request
  const isPermission = kind === 'permission'
  const [text, setText] = useState('')
  const [problem, setProblem] = useState<string>()

  const answer = (choices: string[]): void => {
    const [isDenial, words] = [choices.includes('deny'), isSecret ? text : text.trim()]
    ignoreRestOfDoubleClick()
    onAnswer()
    core
      .call('answer', { target: paneId, request: id, choices, text: (isPermission === isDenial && words) || undefined })
      // Another window has answered, and the request is about to go.
      .catch((error: unknown) => toFailure(error).code === 'NOT_ASKING' || setProblem(messageOf(error)))
  }
  useImperativeHandle(ref, () => ({ answer: (choice) => answer([choice]) }))

  const fieldName = isPermission ? 'Reason to deny' : 'Your own answer'
  const field = (
    <input
      type={isSecret ? 'password' : 'text'}
      className="request-field"
      aria-label={fieldName}
      placeholder={isPermission ? 'Or say what to do instead' : fieldName}
      autoComplete="off"
      value={text}
      onChange={(event) => setText(event.target.value)}
    />
  )
  const answering = { request, field, hasText: text.trim() !== '', answer }
  const Icon = isPermission ? ShieldQuestion : MessageCircleQuestion
  return (
    <div className="request" role="group" aria-labelledby={titleId}>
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
      {isPermission ? <Permission {...answering} /> : <Question {...answering} />}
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

function Permission({ request: { choices }, field, hasText, answer }: Answering): ReactElement {
  useBindings()
  const button = ({ id, label }: Choice): ReactElement => (
    <button
      key={id}
      type="button"
      className={id === 'allow' ? 'button button-primary' : 'button'}
      onClick={() => answer([id])}
    >
      {id === 'allow' ? 'Allow' : id === 'deny' ? 'Deny' : madeVisible(label)}
      {(id === 'allow' || id === 'deny') && (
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

function Question({ request: { choices, multiple, takesText }, field, hasText, answer }: Answering): ReactElement {
  const [chosen, setChosen] = useState<string[]>([])
  const isReady = hasText || chosen.length > 0
  const choose = (id: string): void => {
    if (multiple) setChosen(chosen.includes(id) ? chosen.filter((other) => other !== id) : [...chosen, id])
    else answer([id])
  }
  return (
    <>
      <div className="request-choices" onKeyDown={(event) => rove(event, 'button', ['ArrowUp', 'ArrowDown'])}>
        {choices.map(({ id, label, description }) => (
          <button
            key={id}
            type="button"
            role={multiple && 'checkbox'}
            aria-checked={multiple && chosen.includes(id)}
            aria-label={label}
            aria-description={description}
            onClick={() => choose(id)}
          >
            <b>{label}</b>
            {description && <span>{description}</span>}
          </button>
        ))}
      </div>
      <div className="request-answers" onKeyDown={onEnterInField(() => isReady && answer(chosen))}>
        {!choices.some(({ id }) => id === 'deny') && (
          <button type="button" className="button" onClick={() => answer(['deny'])}>
            Dismiss
          </button>
        )}
        {takesText && field}
        {(multiple ?? takesText) && (
          <button type="button" className="button button-primary" disabled={!isReady} onClick={() => answer(chosen)}>
            Answer
          </button>
        )}
      </div>
    </>
  )
}
