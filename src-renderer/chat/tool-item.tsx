import { Bot, FilePen, FileText, Globe, Search, SquareTerminal, Wrench } from 'lucide-react'
import { use, type ReactElement, type ReactNode } from 'react'
import stripAnsi from 'strip-ansi'
import type { ChatItem, ToolCall } from '../../src-shared/chat.ts'
import { countOf } from '../../src-shared/count-of.ts'
import { StateMark } from '../ui/state-mark.tsx'
import { CopyButton } from './copy-button.tsx'
import { DiffCounts } from './diff.tsx'
import { Fold } from './fold.tsx'
import { Markdown } from './markdown.tsx'
import { ReadingContext, Text } from './reading.tsx'
import { ToolDetails } from './tool-details.tsx'
import { madeVisible } from './visible.ts'
import { WholeText } from './whole-text.tsx'

const ICONS = {
  command: SquareTerminal,
  edit: FilePen,
  read: FileText,
  search: Search,
  fetch: Globe,
  agent: Bot,
  other: Wrench,
}
const FAILURES = { failed: 'Failed', denied: 'Denied', interrupted: 'Interrupted' }
/** An edit of up to so many lines is shown without being asked for. */
const SMALL_EDIT = 24
const MAX_SUMMARY = 300

function summaryOf({ kind, subject }: ToolCall, folder: string | undefined): string {
  const isInside =
    kind !== 'command' &&
    folder !== undefined &&
    subject.startsWith(folder) &&
    /[\\/]/.test(subject.charAt(folder.length))
  return madeVisible(subject.slice(isInside ? folder.length + 1 : 0).slice(0, MAX_SUMMARY))
}

interface Props {
  item: ChatItem
  tool: ToolCall
  sought?: object
  /** A sub-agent's steps. */
  children: ReactNode
}

export function ToolItem({ item, tool, sought, children }: Props): ReactElement {
  const { folder } = use(ReadingContext)
  const { text, failure, unfinished, steps = [] } = item
  const { kind, name, diffs = [] } = tool
  const patchLines = diffs.reduce((sum, { patch }) => sum + patch.split('\n').length, 0)
  const isSmallEdit = diffs.length > 0 && patchLines <= SMALL_EDIT && !failure && !unfinished
  const latest = unfinished && steps.findLast((step) => step.tool)?.tool
  const summary = (
    <>
      <span className="fold-name">{name}</span>
      <span className={kind === 'agent' ? 'title' : 'title fold-code'} title={summaryOf(tool, undefined)}>
        <Text>{summaryOf(tool, folder)}</Text>
      </span>
      {diffs.length > 0 && <DiffCounts diffs={diffs} />}
      {latest && <span className="title fold-aside">{`${latest.name} ${summaryOf(latest, folder)}`}</span>}
      {!unfinished && steps.length > 0 && <span className="fold-aside">{countOf(steps.length, 'step')}</span>}
      {failure && <span className={`fold-aside tool-${failure}`}>{FAILURES[failure]}</span>}
      {unfinished && <StateMark state="working" />}
    </>
  )
  // An edit's output only says that it was made.
  const output = diffs.length > 0 && !failure && !sought ? '' : text
  return (
    <Fold id={item.id} icon={ICONS[kind]} summary={summary} isOpenAtFirst={isSmallEdit} sought={sought}>
      <div className="tool-box">
        <ToolDetails tool={tool} isSubjectShown={kind === 'agent' || diffs.length > 0} />
        {kind !== 'agent' && output !== '' && <Output text={stripAnsi(output).trimEnd()} />}
      </div>
      {steps.length > 0 && <div className="tool-steps">{children}</div>}
      {kind === 'agent' && output !== '' && output !== steps.at(-1)?.text && <Markdown text={output} />}
      {item.cut && <WholeText id={item.id} />}
    </Fold>
  )
}

function Output({ text }: { text: string }): ReactElement {
  return (
    <div className="tool-output">
      <CopyButton label="Copy Output" text={text} />
      <pre tabIndex={0}>
        <Text>{text}</Text>
      </pre>
    </div>
  )
}
