import type { ChatItem, Todo, ToolCall } from '../../../src-shared/chat.ts'

/* A conversation as a Markdown document. */

interface Document {
  title: string
  /** The agent's label. */
  agent: string
  items: readonly ChatItem[]
}

export const paragraphs = (parts: (string | false | undefined)[]): string => parts.filter(Boolean).join('\n\n')

export const quoted = (text: string): string => text.replace(/^(?=(.?))/gm, (_, next) => (next ? '> ' : '>'))

/** No run of backticks in the text can end it. */
function fenced(text: string, language: string = ''): string | undefined {
  if (text.trim() === '') return undefined
  const longest = Array.from(text.matchAll(/`{3,}/g)).reduce((most, [run]) => Math.max(most, run.length), 2)
  const fence = '`'.repeat(longest + 1)
  return `${fence}${language}\n${text.trimEnd()}\n${fence}`
}

export function todoList(todos: Todo[]): string {
  const line = ({ text, status }: Todo): string =>
    `- [${status === 'done' ? 'x' : ' '}] ${text.replace(/\s+/g, ' ')}${status === 'active' ? ' (in progress)' : ''}`
  return todos.map(line).join('\n')
}

function toolMarkdown({ name, subject, input = '', diffs = [] }: ToolCall, { text, failure }: ChatItem): string {
  const output = fenced(text)
  return paragraphs([
    `**${name}**${failure ? ` (${failure})` : ''}`,
    fenced(subject),
    fenced(input),
    ...diffs.map(({ path, patch }) => fenced(`+++ ${path}\n${patch}`, 'diff')),
    output && `Output:\n\n${output}`,
  ])
}

function bodyOf(item: ChatItem): string | undefined {
  const { type, text, tool, todos = [], images } = item
  switch (type) {
    case 'prompt':
      return paragraphs([quoted(text.trim()), images !== undefined && `_Images left out: ${images}._`])
    case 'reply':
    case 'plan':
      return text.trim()
    case 'tool':
      return tool && toolMarkdown(tool, item)
    case 'todos':
      return todoList(todos)
    case 'error':
      return quoted(`**Error:** ${text.trim()}`)
    case 'notice':
      return `_${text.trim()}_`
    case 'thinking':
      return undefined
  }
}

function itemMarkdown(item: ChatItem): string {
  const body = bodyOf(item)
  if (!body) return ''
  const steps = paragraphs((item.steps ?? []).map(itemMarkdown))
  return paragraphs([body, item.cut && '_Cut short here._', steps && quoted(steps)])
}

/** Everything but the model's thinking and the images, with a heading wherever the speaker changes. */
export function conversationMarkdown({ title, agent, items }: Document): string {
  const parts = [`# ${title}`]
  let last: string | undefined
  for (const item of items) {
    const [speaker, text] = [item.type === 'prompt' ? 'User' : agent, itemMarkdown(item)]
    if (text === '') continue
    if (speaker !== last) parts.push(`## ${(last = speaker)}`)
    parts.push(text)
  }
  return `${paragraphs(parts)}\n`
}
