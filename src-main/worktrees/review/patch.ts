import { isUtf8 } from 'node:buffer'
import { readFile, stat, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { CallsignError } from '../../../src-shared/errors.ts'
import type { FileChange } from './changed-files.ts'
import { endsOf } from './checkout.ts'
import { MIB, withDiff, type Diff, type Subject } from './diff.ts'
import { attributesOf } from './generated.ts'

const MAX_PATCH_BYTES = 8 * MIB
const WHOLE = ['--binary', '--unified=3']

/** It goes by way of a file, so that its size is known before it is held. Undefined when it is over `maxBytes`. */
export async function patchOf(
  diff: Diff,
  options: string[],
  maxBytes: number,
  config?: string[],
): Promise<Buffer | undefined> {
  const path = join(diff.scratch, 'patch')
  await diff.run(['--patch', ...options, `--output=${path}`], config)
  return (await stat(path)).size > maxBytes ? undefined : readFile(path)
}

/** The parts of a patch that are about each of the diff's files. It has two for one that has changed its type. */
export function partsByFile(patch: Buffer, files: FileChange[]): Map<FileChange, Buffer[]> {
  const parts: Buffer[] = []
  for (let start = 0; start < patch.length;) {
    const end = patch.indexOf('\ndiff --git ', start) + 1 || patch.length
    parts.push(patch.subarray(start, end))
    start = end
  }
  const diffed = files.filter(({ isUndiffed }) => !isUndiffed)
  const counts = diffed.map(({ hasChangedType }) => (hasChangedType ? 2 : 1))
  if (counts.reduce((sum, count) => sum + count, 0) !== parts.length)
    throw new CallsignError('CONFLICT', 'The files changed while they were being read. Try again.')
  return new Map(diffed.map((file, index) => [file, parts.splice(0, counts[index])]))
}

function tooLarge(): never {
  const message = `The patch is over ${MAX_PATCH_BYTES / MIB} MiB. Leave out --patch for the list of files, and use \`git diff\` for those that you need.`
  throw new CallsignError('TOO_LARGE', message)
}

/** JSON can hold only Unicode, so a file in another encoding goes as a binary one does, and still applies. */
async function asBinary(diff: Diff, file: FileChange): Promise<Buffer> {
  const attributes = join(diff.scratch, 'attributes')
  await writeFile(attributes, '* -diff\n')
  // The repository's own attributes outrank that file, and may name a driver.
  const { driver } = (await attributesOf(diff.root, [file.path]))(file.path)
  const config = [`core.attributesFile=${attributes}`, ...(driver ? [`diff.${driver}.binary=true`] : [])]
  const binary = (await patchOf(diff, WHOLE, MAX_PATCH_BYTES, config)) ?? tooLarge()
  if (isUtf8(binary)) return binary
  throw new CallsignError('UNSUPPORTED', `${file.path} is not in UTF-8, so only \`git diff\` can give its patch.`)
}

/** For `git apply`. */
export async function wholePatchOf(subject: Subject, diff: Diff, files: FileChange[]): Promise<string> {
  if (diff.omitted > 0)
    throw new CallsignError('TOO_LARGE', 'There are too many untracked files for a patch. Have git ignore some.')
  const patch = (await patchOf(diff, WHOLE, MAX_PATCH_BYTES)) ?? tooLarge()
  if (isUtf8(patch)) return patch.toString()
  const mended: Buffer[] = []
  for (const [file, parts] of partsByFile(patch, files)) {
    if (parts.every((part) => isUtf8(part))) mended.push(...parts)
    else mended.push(await withDiff({ ...subject, oldSide: diff }, endsOf(file), (own) => asBinary(own, file)))
  }
  const whole = Buffer.concat(mended)
  return whole.length > MAX_PATCH_BYTES ? tooLarge() : whole.toString()
}
