import { stripVTControlCharacters } from 'node:util'
import type { ChatItem } from '../../src-shared/chat.ts'
import type { OutputOf } from '../../src-shared/contract/operations.ts'
import { countOf } from '../../src-shared/count-of.ts'
import { paragraphs, quoted, todoList } from './chat/markdown.ts'

/* What another agent is told when it takes over. No model writes it. */

const OPENING = 'You are taking over a task from'
const TASK_HEADING = '## The task'
/** In characters. The whole is to be read and edited by a person, and pasted into a terminal. */
const LENGTHS = { task: 3000, prompt: 800, reply: 3000, error: 300, todos: 2000 }
const LATEST_PROMPTS = 3
const LISTED_FILES = 30

export interface BriefSource {
  /** The label of the agent that hands over. */
  agent: string
  items: readonly ChatItem[]
  /** Absent outside a repository. */
  changes?: OutputOf<'changes'>
  /** Of the file that has the whole conversation. */
  path: string
}

/** A long text keeps both ends, since a request or a conclusion often comes last. */
function excerpt(whole: string, length: number): string {
  const text = whole.trim()
  return text.length <= length ? text : `${text.slice(0, length / 2)}\n[…]\n${text.slice(-length / 2)}`
}

/** A conversation that was itself handed over began with a brief, which has the task in it. */
function taskIn(firstPrompt: string): string {
  const section = firstPrompt.trimStart().startsWith(OPENING) ? firstPrompt.split(`${TASK_HEADING}\n\n`)[1] : undefined
  return /^(?:>.*(?:\n|$))+/.exec(section ?? '')?.[0].replace(/^> ?/gm, '') ?? firstPrompt
}

function latestRequests(prompts: ChatItem[]): string | undefined {
  if (prompts.length === 0) return undefined
  const earlier = prompts.length - LATEST_PROMPTS
  return paragraphs([
    '## What the user asked next',
    earlier > 0 && `After ${countOf(earlier, 'other prompt')}:`,
    ...prompts.slice(-LATEST_PROMPTS).map(({ text }) => quoted(excerpt(text, LENGTHS.prompt))),
  ])
}

function lastReply({ agent, items }: BriefSource): string {
  const at = items.findLastIndex(({ type }) => type === 'reply' || type === 'plan')
  const after = items.slice(at + 1)
  const failure = after.at(-1)?.type === 'error' ? after.at(-1) : undefined
  const isUnanswered = after.some(({ type }) => type === 'prompt')
  return paragraphs([
    `## Where ${agent} stopped`,
    isUnanswered && `It had not answered the last prompt.${at === -1 ? '' : ' Its reply to an earlier one was:'}`,
    at !== -1 && quoted(excerpt(items[at]?.text ?? '', LENGTHS.reply)),
    failure && `Its turn ended with an error:\n\n${quoted(excerpt(failure.text, LENGTHS.error))}`,
  ])
}

function changesSoFar({ base, commits, files, omitted = 0 }: NonNullable<BriefSource['changes']>): string | undefined {
  if (files.length === 0) return undefined
  const lines = files.slice(0, LISTED_FILES).map(({ path, from, status, added, removed, binary }) => {
    const name = from === undefined ? path : `${from} -> ${path}`
    return `- ${name.replace(/\s/g, ' ')} (${status}${binary ? '' : `, +${added} -${removed}`})`
  })
  const more = files.length - lines.length + omitted
  return paragraphs([
    '## Changes so far',
    commits > 0
      ? `Against ${base}, in ${countOf(commits, 'commit')} and whatever is uncommitted:`
      : 'Not committed yet:',
    [...lines, ...(more > 0 ? [`- and ${more} more`] : [])].join('\n'),
  ])
}

/** It is plain text, whatever the conversation holds, so that it can be submitted as it is. */
export function briefOf(source: BriefSource): string {
  const { agent, items, changes, path } = source
  const [first, ...later] = items.filter(({ type, text }) => type === 'prompt' && text.trim() !== '')
  const todos = items.findLast(({ type }) => type === 'todos')?.todos ?? []
  const text = paragraphs([
    `${OPENING} ${agent}. Its work so far is in the folder that you were started in, so work there, whatever other folder is named below.`,
    first && `${TASK_HEADING}\n\n${quoted(excerpt(taskIn(first.text), LENGTHS.task))}`,
    latestRequests(later),
    lastReply(source),
    todos.length > 0 && `## Its to-do list\n\n${excerpt(todoList(todos), LENGTHS.todos)}`,
    changes && changesSoFar(changes),
    '## What to do',
    `Look at the files as they are now, and carry on from there. If nothing is left to do, say so and wait. If you need more, the whole conversation is in ${path} as Markdown.`,
  ])
  return stripVTControlCharacters(text)
    .replace(/[^\P{Cc}\t\n]/gu, '')
    .toWellFormed()
}
