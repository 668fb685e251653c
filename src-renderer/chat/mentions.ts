import fuzzysort from 'fuzzysort'
import type { SlashCommand } from '../../src-shared/chat.ts'

/** A command or a file that is being typed, from its sign up to the caret. */
export interface Mention {
  sign: '/' | '@'
  query: string
  start: number
}

export interface Suggestion {
  /** What takes the mention's place. */
  text: string
  label: string
  hint?: string
  description?: string
}

const MAX_QUERY = 200

export function mentionAt(text: string, caret: number): Mention | undefined {
  const before = text.slice(Math.max(0, caret - MAX_QUERY), caret)
  if (caret <= MAX_QUERY && /^\/[^\s/]*$/.test(before)) return { sign: '/', query: before.slice(1), start: 0 }
  const query = /(?:^|[\s(])@(\S*)$/.exec(before)?.[1]
  return query === undefined ? undefined : { sign: '@', query, start: caret - query.length - 1 }
}

export function mentionOf(path: string): string {
  return /\s/.test(path) ? `@"${path}" ` : `@${path} `
}

/** An agent takes `@` for a file only at the start of a word. */
export function mentionsAfter(before: string, paths: string[]): string {
  const gap = paths.length > 0 && /\S/.test(before.slice(-1)) ? ' ' : ''
  return gap + paths.map(mentionOf).join('')
}

export function suggestCommands(commands: SlashCommand[], query: string): Suggestion[] {
  const matching =
    query === ''
      ? commands
      : fuzzysort.go(query, commands, { key: 'name', limit: 0, threshold: 0 }).map(({ obj }) => obj)
  return matching.map(({ name, argumentHint, description }) => {
    return { text: `/${name} `, label: `/${name}`, hint: argumentHint, description }
  })
}
