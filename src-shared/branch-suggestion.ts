/** As many panes as a wide window can show side by side. */
export const MAX_COMPARED = 6

const MAX_WORDS = 4
const MAX_LENGTH = 32
/** A prompt can be megabytes long. */
const SCANNED_LENGTH = 1000
const FALLBACK = 'task'

/** English words that say nothing about a task. */
// prettier-ignore
const FILLERS = new Set([
  'a', 'about', 'all', 'an', 'and', 'are', 'as', 'at', 'be', 'by', 'can', 'could', 'do', 'does', 'for', 'from', 'hello',
  'help', 'hey', 'hi', 'i', 'id', 'im', 'in', 'into', 'is', 'it', 'its', 'just', 'let', 'lets', 'like', 'me', 'my',
  'need', 'of', 'on', 'or', 'our', 'please', 'should', 'so', 'some', 'that', 'the', 'their', 'them', 'there', 'these',
  'they', 'this', 'those', 'to', 'us', 'want', 'we', 'when', 'which', 'will', 'with', 'would', 'you', 'your',
])

/** Git would take these for a commit or a ref of its own, and Windows for a device. */
const RESERVED = /^(head|stash|[0-9a-f]{7,}|con|prn|aux|nul|(com|lpt)\d)$/

let segmenter: Intl.Segmenter | undefined

/** Latin letters lose their accents. Other scripts stay as they are, which git takes and their readers can read. */
function wordsOf(prompt: string): string[] {
  const text = prompt
    .trimStart()
    .slice(0, SCANNED_LENGTH)
    .replace(/\bhttps?:\/\/\S*\/(?=[^\s/])/g, '')
    .toLowerCase()
    .normalize('NFD')
    .replace(/(?<=[a-z])\p{M}+|['’]/gu, '')
    .normalize('NFC')
  const runs = text.match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}]*/gu) ?? []
  return runs.map((run) => run.replace(/\p{Variation_Selector}|\p{Me}/gu, ''))
}

/** A script with no spaces is cut between two of its words. */
function shortened(word: string): string {
  const limit = /^\p{ASCII}*$/u.test(word) ? MAX_LENGTH : MAX_LENGTH / 2
  if (word.length <= limit) return word
  let kept = ''
  for (const { segment } of (segmenter ??= new Intl.Segmenter(undefined, { granularity: 'word' })).segment(word)) {
    if (kept.length + segment.length > limit) break
    kept += segment
  }
  return kept || Array.from(word).slice(0, MAX_LENGTH).join('')
}

function stemOf(prompt: string): string {
  const all = wordsOf(prompt)
  const telling = all.filter((word) => !FILLERS.has(word))
  const words = (telling.length > 0 ? telling : all).slice(0, MAX_WORDS).map(shortened)
  while (words.length > 1 && words.join('-').length > MAX_LENGTH) words.pop()
  const stem = words.join('-') || FALLBACK
  return RESERVED.test(stem) ? `${stem}-${FALLBACK}` : stem
}

/** The branches of a comparison, one for each agent. An agent that comes more than once is numbered. */
export function siblingBranches(stem: string, kinds: string[]): string[] {
  return numbered(kinds, '-').map((kind) => `${stem}-${kind}`)
}

/** Gives each of the names that occur more than once its number among them. */
export function numbered(names: string[], separator: string): string[] {
  return names.map((name, index) => {
    const sameSoFar = names.slice(0, index + 1).filter((other) => other === name)
    return names.indexOf(name) === names.lastIndexOf(name) ? name : `${name}${separator}${sameSoFar.length}`
  })
}

/** A short branch name for a task, which is none of `taken` nor a folder of one. With several `kinds`, nor are their branches. */
export function suggestBranch(prompt: string, taken: string[], kinds: string[] = []): string {
  const fold = (name: string): string => name.normalize('NFC').toLowerCase()
  const used = new Set(taken.map((name) => fold(name.split('/')[0] ?? '')))
  const stem = stemOf(prompt)
  for (let number = 1; ; number++) {
    const name = number === 1 ? stem : `${stem}-${number}`
    const branches = kinds.length > 1 ? siblingBranches(name, kinds) : [name]
    if (!branches.some((branch) => used.has(fold(branch)))) return name
  }
}
