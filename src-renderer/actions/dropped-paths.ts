import { desktop } from '../platform.ts'
import { showError } from '../window/state.ts'

function refusalOf(paths: string[]): string | undefined {
  if (!desktop) return 'A browser does not give the path of a dropped file. Type the path, or use the desktop app.'
  if (paths.includes('')) return 'That is not a file on disk. Save it first, then drop the file.'
  // Quotes do not stop a terminal from taking these as keys.
  if (paths.some((path) => /\p{Cc}/u.test(path))) return 'That path has a control character in it, so it was not typed.'
  return undefined
}

/** Gives none, and says why, unless all can be typed. */
export function droppedPaths(files: File[]): string[] {
  const paths = files.map((file) => desktop?.pathOf(file) ?? '')
  const refusal = refusalOf(paths)
  if (refusal === undefined) return paths
  showError(refusal)
  return []
}
