import { MAX_NAME_LENGTH, nameProblem, type NameOffer } from './names.ts'

/** About what a sidebar row shows. */
const PROMPT_NAME_LENGTH = 48
/** No title needs more of its input than this, and a prompt can be megabytes long. */
const SCANNED_LENGTH = 4096

// oxlint-disable-next-line no-control-regex
const COLOUR_SEQUENCE = /\x1b\[[0-9;]*m/g

/** Foreign text as one line of at most `length` whole characters, or undefined when nothing usable is left. */
export function toTitle(text: string, length: number = MAX_NAME_LENGTH): string | undefined {
  const line = text
    .trimStart()
    .slice(0, SCANNED_LENGTH)
    .toWellFormed()
    .replace(COLOUR_SEQUENCE, '')
    .replace(/[\p{Cc}\s]+/gu, ' ')
    .trim()
  const title = shorten(line, length)
  return nameProblem(title) ? undefined : title
}

let graphemes: Intl.Segmenter | undefined

function shorten(line: string, length: number): string {
  if (Array.from(line).length <= length) return line
  let kept = ''
  for (const { segment } of (graphemes ??= new Intl.Segmenter()).segment(line)) {
    if (Array.from(kept + segment).length >= length) break
    kept += segment
  }
  const wordEnd = line[kept.length] === ' ' ? kept.length : kept.lastIndexOf(' ')
  if (wordEnd > kept.length / 2) kept = kept.slice(0, wordEnd)
  return kept === '' ? '' : `${kept}…`
}

/** Whether the agent takes this input as a command of its own (`/clear`, `!ls`), which begins no turn. */
export function isAgentCommand(text: string): boolean {
  return /^\s*(!|\/[\w:-]+(\s|$))/.test(text)
}

export function promptName(prompt: string): NameOffer | undefined {
  const text = toTitle(prompt, PROMPT_NAME_LENGTH)
  return text === undefined ? undefined : { text, source: 'prompt' }
}

export function lastSegment(path: string): string {
  return path.split(/[\\/]/).findLast((segment) => segment !== '') ?? ''
}

export function directoryName(directory: string, fallback: string): NameOffer {
  return { text: toTitle(lastSegment(directory)) ?? fallback, source: 'directory' }
}
