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

const ASKED = ['linguist-generated', 'diff', 'binary']

/** Of each path. */
export async function attributesOf(root: string, paths: string[]): Promise<(path: string) => Attributes> {
  // For each path and attribute in turn: the path, the attribute, its value.
  const fields = (await git(root, ['check-attr', '-z', ...ASKED, '--', ...paths])).split('\0')
  return (path) => {
    const start = paths.indexOf(path) * ASKED.length
    const [generated, diff = 'unspecified', binary] = ASKED.map((_, offset) => fields[(start + offset) * 3 + 2])
    return {
      generated: generated === 'unspecified' ? undefined : generated === 'set' || generated === 'true',
      hidesDiff: diff === 'unset' && binary !== 'set',
      driver: ['set', 'unset', 'unspecified'].includes(diff) ? undefined : diff,
    }
  }
}

export function isGenerated(path: string, { generated, hidesDiff }: Attributes): boolean {
  return hidesDiff || (generated ?? (LOCK_FILES.test(path) || BUILT_FILES.test(path)))
}

export function isMinified(path: string, { generated }: Attributes, hunks: string): boolean {
  return generated !== false && MINIFIABLE.test(path) && hunks.length > hunks.split('\n').length * MINIFIED_LINE_LENGTH
}
