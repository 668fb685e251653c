import { readFile, stat } from 'node:fs/promises'
import { extname, join } from 'node:path'
import { git } from '../git.ts'
import type { FileChange, Side } from './changed-files.ts'
import { MIB, type Diff } from './diff.ts'
import { onScratchIndex } from './scratch-index.ts'

export const MAX_IMAGE_BYTES = 5 * MIB

const TYPES: Record<string, string> = {
  '.png': 'image/png',
  '.jpg': 'image/jpeg',
  '.jpeg': 'image/jpeg',
  '.gif': 'image/gif',
  '.webp': 'image/webp',
  '.avif': 'image/avif',
  '.bmp': 'image/bmp',
  '.ico': 'image/x-icon',
}

function typeOf(path: string): string | undefined {
  return TYPES[extname(path).toLowerCase()]
}

export function isImage(file: FileChange): boolean {
  const isFile = (side: Side | undefined): boolean => side?.mode.startsWith('100') ?? true
  return typeOf(file.path) !== undefined && !file.isUndiffed && isFile(file.old) && isFile(file.new)
}

/** Through the repository's filters, so that one which is kept in LFS is a picture and not its pointer. */
async function checkOutAside({ root, scratch }: Diff, path: string, { mode, blob }: Side): Promise<string> {
  const options = onScratchIndex(join(scratch, 'image-index'))
  await git(root, ['update-index', '--add', '--cacheinfo', `${mode},${blob},${path}`], options)
  await git(root, ['checkout-index', `--prefix=${scratch}/old/`, '--', path], options)
  return join(scratch, 'old', path)
}

/** As `data:` addresses. Undefined when either is over the limit. */
export async function imagesOf(diff: Diff, file: FileChange): Promise<{ old?: string; new?: string } | undefined> {
  const paths = [
    file.old && (await checkOutAside(diff, file.from ?? file.path, file.old)),
    file.new && join(diff.root, file.path),
  ]
  const addresses: (string | undefined)[] = []
  for (const path of paths) {
    if (path && (await stat(path)).size > MAX_IMAGE_BYTES) return undefined
    addresses.push(path && `data:${typeOf(path) ?? typeOf(file.path)};base64,${await readFile(path, 'base64')}`)
  }
  return { old: addresses[0], new: addresses[1] }
}
