import { Brain, Circle, CircleCheck, CircleDot, CircleX, ClipboardList, ListChecks } from 'lucide-react'
import { memo, use, useState, type ReactElement } from 'react'
import type { ChatItem } from '../../src-shared/chat.ts'
import { useCall } from '../core/use-call.ts'
import { CopyButton } from './copy-button.tsx'
import { Fold } from './fold.tsx'
import './item.css'
import { Markdown } from './markdown.tsx'
import { ReadingContext, Text } from './reading.tsx'
import { ToolItem } from './tool-item.tsx'
import { WholeText } from './whole-text.tsx'

const TIME = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' })
const TODO_MARKS = {
  pending: { icon: Circle, label: 'To do' },
  active: { icon: CircleDot, label: 'Under way' },
  done: { icon: CircleCheck, label: 'Done' },
}

function PromptImage({ id, index }: { id: string; index: number }): ReactElement {
  const { target } = use(ReadingContext)
  const { value, error } = useCall('chatImage', { target, id, index })
  const [isLarge, setLarge] = useState(false)
  const name = `Image ${index + 1}`
  return (
    <button
      type="button"
      className="prompt-image"
      title={error}
      aria-expanded={isLarge}
      onClick={() => setLarge(!isLarge)}
    >
      {value ? <img src={value.dataUrl} alt={name} /> : name}
    </button>
  )
}

function Prompt({ id, text, at, images = 0 }: ChatItem): ReactElement {
  return (
    <div className="prompt" role="group" aria-label="You" title={at === undefined ? undefined : TIME.format(at)}>
      {images > 0 && (
        <div className="prompt-images">
          {Array.from({ length: images }, (_, index) => (
            <PromptImage key={index} id={id} index={index} />
          ))}
        </div>
      )}
      <p dir="auto">
        <Text>{text}</Text>
      </p>
    </div>
  )
}

function Todos({ item: { id, todos = [] }, isLatest, sought }: Props): ReactElement {
  const done = todos.filter(({ status }) => status === 'done').length
  const summary = (
    <>
      <span className="fold-name">To-do list</span>
      <span className="title">{`${done} of ${todos.length} done`}</span>
    </>
  )
  return (
    <Fold id={id} icon={ListChecks} summary={summary} isOpenAtFirst={isLatest} sought={sought}>
      <ul className="todos">
        {todos.map(({ text, status }, index) => {
          const { icon: Icon, label } = TODO_MARKS[status]
          return (
            <li key={index} data-status={status}>
              <Icon size="1em" role="img" aria-label={label} />
              <span>
                <Text>{text}</Text>
              </span>
            </li>
          )
        })}
      </ul>
    </Fold>
  )
}

interface Props {
  item: ChatItem
  /** Each new one opens what is folded. */
  sought?: object
  /** No list of to-dos after it has taken its place. */
  isLatest?: boolean
}

function Content({ item, sought, isLatest }: Props): ReactElement {
  const { type, text, tool, steps, unfinished } = item
  if (tool) {
    return (
      <ToolItem item={item} tool={tool} sought={sought}>
        {steps?.map((step) => (
          <Item key={step.id} item={step} sought={sought} />
        ))}
      </ToolItem>
    )
  }
  const markdown = <Markdown text={text} isGrowing={unfinished} />
  const rest = item.cut && <WholeText id={item.id} />
  if (type === 'todos') return <Todos item={item} isLatest={isLatest} sought={sought} />
  if (type === 'thinking' || type === 'plan') {
    const name = type === 'plan' ? 'Plan' : unfinished ? 'Thinking…' : 'Thought'
    const summary = (
      <>
        <span className="fold-name">{name}</span>
        {type === 'thinking' && <span className="title">{/[^\s*#][^\n*]{0,200}/.exec(text)?.[0]}</span>}
      </>
    )
    return (
      <Fold
        id={item.id}
        icon={type === 'plan' ? ClipboardList : Brain}
        summary={summary}
        isOpenAtFirst={type === 'plan'}
        sought={sought}
      >
        {markdown}
        {rest}
      </Fold>
    )
  }
  return (
    <>
      {type === 'prompt' ? (
        <Prompt {...item} />
      ) : type === 'reply' ? (
        markdown
      ) : (
        <p className="remark">
          {type === 'error' && <CircleX size="1.05em" role="img" aria-label="Error" />}
          <span>
            <Text>{text}</Text>
          </span>
        </p>
      )}
      {type === 'reply' && !unfinished && <CopyButton label="Copy Reply" text={text} />}
      {rest}
    </>
  )
}

export const Item = memo(({ place, ...props }: Props & { place?: number }): ReactElement => {
  const { item, sought } = props
  return (
    <div
      className="chat-item"
      data-type={item.type}
      data-place={place}
      data-sought={sought && true}
      aria-busy={item.unfinished}
    >
      <Content {...props} />
    </div>
  )
})
