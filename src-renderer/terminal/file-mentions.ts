/** A path with a line after it, which may or may not be a file's. */
export interface Mention {
  /** Where its path may begin in the text, the longest first. A path can hold spaces and brackets, so only the disk can say. */
  paths: { start: number; path: string }[]
  end: number
  line: number
  column?: number
}

/** `:12`, `:12:5`, `(12)`, `(12,5)`, and Python's `", line 12`. */
const POSITION = /:(\d{1,9})(?::(\d{1,9}))?(?!\d)|\((\d{1,9})(?:, ?(\d{1,9}))?\)|", line (\d{1,9})/g
const BEFORE_A_PATH = /[^\p{L}\p{N}\p{M}_.\-+~@#$%/\\]/u
const MAX_PATH_LENGTH = 1024
const MAX_READINGS = 8

function withoutScheme(path: string): string {
  const url = path.startsWith('file://') ? URL.parse(path) : null
  if (!url) return path
  try {
    return url.host === '' ? decodeURIComponent(url.pathname).replace(/^\/(?=[A-Za-z]:)/, '') : path
  } catch {
    return path
  }
}

function pathsEndingAt(text: string, end: number, earliest: number): Mention['paths'] {
  const paths: Mention['paths'] = []
  for (let start = end - 1; start >= earliest && paths.length < MAX_READINGS; start--) {
    if (text[start] === ' ' || !BEFORE_A_PATH.test(text[start - 1] ?? ' ')) continue
    const path = withoutScheme(text.slice(start, end))
    if (!path.includes('\0')) paths.unshift({ start, path })
  }
  return paths
}

export function mentionsIn(text: string): Mention[] {
  return [...text.matchAll(POSITION)].flatMap(({ 0: whole, index, ...groups }) => {
    const line = Number(groups[1] ?? groups[3] ?? groups[5])
    const column = Number(groups[2] ?? groups[4] ?? 0) || undefined
    // A time of day, or an address with a port, is not worth a look at the disk.
    const lastWord = /[^\s[("'/]*$/.exec(text.slice(Math.max(0, index - 64), index))?.[0] ?? ''
    if (line === 0 || !/\p{L}/u.test(lastWord)) return []
    const paths = pathsEndingAt(text, index, Math.max(0, index - MAX_PATH_LENGTH))
    return { paths, end: index + whole.length, line, column }
  })
}
