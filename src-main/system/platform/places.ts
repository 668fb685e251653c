import { posix } from 'node:path'
import { pathsOn, type Platform } from '../../../src-shared/node/platform.ts'

/** macOS allows 104 bytes, and Linux 108. */
const MAX_SOCKET_PATH_BYTES = 100
/** Well under the 255 bytes that a file's name can have, in any script. */
const MAX_NAME_LENGTH = 60
const WINDOWS_DEVICE = /^(con|prn|aux|nul|(com|lpt)[\d¹²³])(?=\.|$)/i

export type SocketPlace =
  | { kind: 'pipe' | 'file'; path: string }
  /** The data folder's path is too long, so the socket goes in a private folder, made with this prefix. */
  | { kind: 'elsewhere'; prefix: string }

/** Any user can take a free pipe's name, so it is one that nobody can foresee. */
export function socketPlace(platform: Platform, runFolder: string, name: string, secret: string): SocketPlace {
  if (platform === 'win32') return { kind: 'pipe', path: `\\\\.\\pipe\\callsign-${secret}` }
  const path = posix.join(runFolder, name)
  const fits = Buffer.byteLength(path) <= MAX_SOCKET_PATH_BYTES
  return fits ? { kind: 'file', path } : { kind: 'elsewhere', prefix: '/tmp/callsign-' }
}

/**
 * Windows ignores case and takes either slash. A Mac's disk may or may not ignore case, so there the caller resolves both
 * paths, which gives each the disk's own spelling.
 */
export function isWithinOn(platform: Platform, path: string, folder: string): boolean {
  const { sep } = pathsOn(platform)
  const fold = (text: string): string => (platform === 'win32' ? text.replaceAll('/', sep).toLowerCase() : text)
  const [inner, outer] = [fold(path), fold(folder)]
  return inner === outer || inner.startsWith(outer.endsWith(sep) ? outer : outer + sep)
}

/** One folder, whatever slashes the branch has, so that no worktree ever lies inside another. */
export function folderNameFor(platform: Platform, branch: string): string {
  const flat = Array.from(branch.replace(/[/"<>|]/g, '-'))
    .slice(0, MAX_NAME_LENGTH)
    .join('')
  return platform === 'win32' ? flat.replace(WINDOWS_DEVICE, '$&-').replace(/\.$/, '-') : flat
}
