import { isUtf8 } from 'node:buffer'
import { join } from 'node:path'
import type { InputOf, OutputOf } from '../../../src-shared/contract/operations.ts'
import { statIfThere } from '../../system/paths.ts'
import { SUBMODULE_MODE } from '../status.ts'
import { changedFilesIn, LINK_MODE, type FileChange } from './changed-files.ts'
import { endsOf, isGarbled } from './checkout.ts'
import { MAX_TEXT_BYTES, MIB, withDiff, type Diff, type Subject } from './diff.ts'
import { attributesOf, isGenerated, isMinified, type Attributes } from './generated.ts'
import { imagesOf, isImage, MAX_IMAGE_BYTES } from './images.ts'
import { partsByFile, patchOf } from './patch.ts'

/** A diff that is longer than either is folded. */
const LARGE = { lines: 2000, bytes: 256 * 1024 }
const MAX_UNFOLDED_BYTES = 4 * MIB
const EVERY_LINE = 100_000_000

const KINDS: Record<string, string> = {
  '100644': 'a file',
  '100755': 'an executable file',
  [LINK_MODE]: 'a symbolic link',
  [SUBMODULE_MODE]: 'a submodule',
}

export type Asked = Omit<InputOf<'fileChanges'>, 'cwd' | 'uncommitted'>
export type Shown = OutputOf<'fileChanges'>

function noteOn({ status, old, new: now, isUndiffed, hasChangedType }: FileChange): string | undefined {
  if (status === 'conflicted') return 'It has a conflict that has not been resolved.'
  if (isUndiffed) return 'It is a repository of its own.'
  if (old && now && old.mode !== now.mode) {
    if (hasChangedType) return `It was ${KINDS[old.mode]}, and is now ${KINDS[now.mode]}.`
    return now.mode === '100755' ? 'It is now executable.' : 'It is no longer executable.'
  }
  const { mode = '100644' } = now ?? old ?? {}
  const isPlain = mode === '100644' || (mode === '100755' && old)
  return isPlain ? undefined : `It ${now ? 'is' : 'was'} ${KINDS[mode]}.`
}

function hunksIn(part: Buffer): string {
  const start = part.indexOf('\n@@ ')
  // Any byte is a character in Latin-1, which is also the likeliest of the other encodings.
  return start === -1 ? '' : part.toString(isUtf8(part) ? 'utf8' : 'latin1', start + 1)
}

/** A change of type comes as a deletion and an addition, which become one hunk. */
function hunksOf(parts: Buffer[] = []): string {
  const [first = '', second = ''] = parts.map(hunksIn)
  const [, removed, oldLines] = /^@@ (\S+) .*\n([^]*)/.exec(first) ?? []
  const [, added, newLines] = /^@@ \S+ (\S+) .*\n([^]*)/.exec(second) ?? []
  return removed && added ? `@@ ${removed} ${added} @@\n${oldLines}${newLines}` : first + second
}

function foldOf(file: FileChange, attributes: Attributes, hunks: string): Shown['folded'] {
  if (isGenerated(file.path, attributes) || isMinified(file.path, attributes, hunks)) return 'generated'
  return file.added + file.removed > LARGE.lines || hunks.length > LARGE.bytes ? 'large' : undefined
}

async function linesOf(
  diff: Diff,
  [file, files]: [FileChange, FileChange[]],
  attributes: Attributes,
  { unfold, wholeFile }: Asked,
): Promise<Shown> {
  if (file.isUndiffed) return { patch: '' }
  const size = (file.new && (await statIfThere(join(diff.root, file.path)))?.size) ?? 0
  if (size > MAX_TEXT_BYTES) return { folded: 'too large' }
  if (file.binary && !attributes.hidesDiff) return {}
  if (!unfold && isGenerated(file.path, attributes)) return { folded: 'generated' }

  const text = attributes.hidesDiff ? ['--text'] : []
  const withContext = (lines: number): Promise<Buffer | undefined> =>
    patchOf(diff, [...text, `--unified=${lines}`], MAX_UNFOLDED_BYTES)
  const whole = wholeFile ? await withContext(EVERY_LINE) : undefined
  const patch = whole ?? (await withContext(3))
  if (!patch) return { folded: 'too large' }
  if (attributes.hidesDiff && patch.includes(0)) return {}
  const hunks = hunksOf(partsByFile(patch, files).get(file))
  const folded = unfold ? undefined : foldOf(file, attributes, whole ? '' : hunks)
  if (folded) return { folded }
  return { patch: hunks, note: wholeFile && !whole ? 'It is too large to show whole.' : undefined }
}

async function picturesOf(diff: Diff, file: FileChange): Promise<Shown> {
  const images = await imagesOf(diff, file)
  return images ? { images } : { note: `An image of more than ${MAX_IMAGE_BYTES / MIB} MiB is not shown.` }
}

/** A file that no longer differs has an empty patch. A binary one has none. */
export async function changesOfFile(subject: Subject, asked: Asked): Promise<Shown> {
  if (isGarbled(asked.path)) return { patch: '', note: 'It cannot be shown, since its name is not in UTF-8.' }
  return withDiff(subject, endsOf(asked), async (diff) => {
    const [files, attributesAt] = await Promise.all([changedFilesIn(diff), attributesOf(diff.root, [asked.path])])
    const file = files.find(({ path }) => path === asked.path)
    if (!file) return { patch: '' }
    const shown = await (isImage(file)
      ? picturesOf(diff, file)
      : linesOf(diff, [file, files], attributesAt(file.path), asked))
    return { ...shown, note: [noteOn(file), shown.note].filter(Boolean).join(' ') || undefined }
  })
}

/** Its diff is a modest number of lines. */
export function isOrdinary(file: FileChange): boolean {
  return !file.binary && !file.isUndiffed && !isImage(file) && file.added + file.removed <= LARGE.lines
}

/** By path, as `changesOfFile` gives each. It leaves out any that has ceased to be ordinary, and all if they are too large. */
export async function changesOfOrdinary(subject: Subject, asked: FileChange[]): Promise<Map<string, Shown>> {
  const paths = asked.flatMap(endsOf)
  const [parts, attributesAt] = await Promise.all([
    withDiff(subject, paths, async (diff) => {
      const [files, patch] = await Promise.all([
        changedFilesIn(diff),
        patchOf(diff, ['--unified=3'], MAX_UNFOLDED_BYTES),
      ])
      return patch ? partsByFile(patch, files) : []
    }),
    attributesOf(subject.checkout.path, paths),
  ])
  const shown = new Map<string, Shown>()
  for (const [file, own] of parts) {
    if (!isOrdinary(file) || !asked.some(({ path, from }) => path === file.path && from === file.from)) continue
    const hunks = hunksOf(own)
    const folded = foldOf(file, attributesAt(file.path), hunks)
    shown.set(file.path, { ...(folded ? { folded } : { patch: hunks }), note: noteOn(file) })
  }
  return shown
}
