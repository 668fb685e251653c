import { countOf } from '../../../src-shared/count-of.ts'
import type { ReviewComment } from '../../../src-shared/worktrees.ts'
import { byPath } from './changed-files.ts'

/** The agent has the file, so a long quote only has to show where it begins. */
const MAX_QUOTED = { lines: 60, lineLength: 500 }

/** A control character could end a terminal's paste, and have the rest taken as keys. */
function escaped(text: string): string {
  return text.replace(/[^\P{Cc}\t]/gu, (character) => `\\x${character.charCodeAt(0).toString(16).padStart(2, '0')}`)
}

function plainLines(text: string): string[] {
  return text
    .replace(/\r?\n?$/, '')
    .split(/\r?\n/)
    .map(escaped)
}

function fenced(quote: string): string[] {
  const lines = plainLines(quote)
  const shown = lines
    .slice(0, MAX_QUOTED.lines)
    .map((line) =>
      line.length > MAX_QUOTED.lineLength ? `${line.slice(0, MAX_QUOTED.lineLength).toWellFormed()}…` : line,
    )
  const longest = (shown.join('\n').match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2)
  const fence = '`'.repeat(longest + 1)
  const rest = lines.length > shown.length ? [`(and ${countOf(lines.length - shown.length, 'more line')})`] : []
  return [fence, ...shown, fence, ...rest]
}

function placeOf({ path, side, firstLine, lastLine, outdated }: ReviewComment): string {
  const place = `${escaped(path)}:${firstLine}${lastLine === firstLine ? '' : `-${lastLine}`}`
  if (side === 'old') return `${place} (as it was before the changes)`
  return outdated ? `${place} (these lines have changed since)` : place
}

/**
 * It begins and ends with words of its own, since an agent takes a first `/` or `!` for a command, and a last `@name`
 * opens a menu that would take the Enter. `root` is for an agent that is in another folder.
 */
export function promptFor(comments: ReviewComment[], root?: string): string {
  const inOrder = comments.toSorted((one, other) => byPath(one, other) || one.firstLine - other.firstLine)
  const blocks = inOrder.map((comment, index) =>
    [`${index + 1}. ${placeOf(comment)}`, ...fenced(comment.quote), ...plainLines(comment.text.trim())].join('\n'),
  )
  const where = root === undefined ? '' : ` Paths are relative to ${escaped(root)}`
  const opening = `I have reviewed the changes, and have ${countOf(comments.length, 'comment')}.${where}`
  return [opening, ...blocks, `Please address ${comments.length === 1 ? 'it' : 'each of them'}.`].join('\n\n')
}
