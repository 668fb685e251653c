import { git } from '../git.ts'

const LOCK_FILES =
  /(^|\/)([^/]+\.lock|package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|packages\.lock\.json|go\.sum|Package\.resolved|[^/]+\.lockfile|\.terraform\.lock\.hcl)$/
const BUILT_FILES = /(\.min\.(js|mjs|css)|\.(js|mjs|css)\.map|\.pb\.go|_pb2\.py)$/
const MINIFIABLE = /\.([cm]?js|css|json|svg|html?)$/
/** Nobody writes code whose lines are this long on average. */
const MINIFIED_LINE_LENGTH = 500

export interface Attributes {
  /** What `linguist-generated` says, which decides if it is given. */
  generated?: boolean
  /** It is text, with `-diff`. */
  hidesDiff: boolean
  /** As in `diff=python`. */
  driver?: string
}

export async function attributesOf(root: string, path: string): Promise<Attributes> {
  const output = await git(root, ['check-attr', '-z', 'linguist-generated', 'diff', 'binary', '--', path])
  const fields = output.split('\0')
  const [generated, diff, binary] = [fields[2], fields[5], fields[8]]
  return {
    generated: generated === 'unspecified' ? undefined : generated === 'set' || generated === 'true',
    hidesDiff: diff === 'unset' && binary !== 'set',
    driver: ['set', 'unset', 'unspecified'].includes(diff ?? '') ? undefined : diff,
  }
}

export function isGenerated(path: string, { generated, hidesDiff }: Attributes): boolean {
  return hidesDiff || (generated ?? (LOCK_FILES.test(path) || BUILT_FILES.test(path)))
}

export function isMinified(path: string, { generated }: Attributes, hunks: string): boolean {
  return generated !== false && MINIFIABLE.test(path) && hunks.length > hunks.split('\n').length * MINIFIED_LINE_LENGTH
}
