import { cp, mkdir, rename } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { CallsignError, messageOf } from '../../../src-shared/errors.ts'
import { removeFile } from '../checkout-files.ts'
import { git, LIMIT_MS } from '../git.ts'
import type { WorktreeRecord } from '../record.ts'
import { AS_IS, partialOf } from '../saved.ts'
import { SUBMODULE_MODE } from '../status.ts'
import type { FileChange } from './changed-files.ts'
import { endsOf, isGarbled, type FileName } from './checkout.ts'
import type { Subject } from './diff.ts'
import { deleteExpired, Discarded, KEPT_DAYS } from './discarded.ts'
import { fingerprintOf, stateOf, type FileState } from './file-state.ts'
import { listingOf } from './listing.ts'
import { LITERAL_PATHS } from './scratch-index.ts'

function statesOf(root: string, paths: string[]): Promise<FileState[]> {
  return Promise.all(paths.map((path) => stateOf(root, path)))
}

function changedSince(path: string): CallsignError {
  return new CallsignError('CONFLICT', `${path} has changed since you saw it. Nothing was discarded.`)
}

async function fileAsSeen(subject: Subject, name: FileName, version: string): Promise<FileChange> {
  const file = (await listingOf(subject)).files.find(({ path }) => path === name.path)
  if (file?.version !== version || file.from !== name.from) throw changedSince(name.path)
  if (file.isUndiffed || endsOf(file).some(isGarbled) || [file.old?.mode, file.new?.mode].includes(SUBMODULE_MODE)) {
    const what =
      file.status === 'conflicted'
        ? 'a conflict in which no line differs'
        : 'a submodule, another repository, or a name that is not UTF-8'
    throw new CallsignError('UNSUPPORTED', `${name.path} cannot be discarded here, since it is ${what}. Use git.`)
  }
  return file
}

/** The index comes first, since git may refuse that while another holds its lock, and nothing has then changed. */
async function revert(root: string, { path, from = path, old }: FileChange, isStaged: boolean): Promise<void> {
  const entry = old ? ['--add', '--cacheinfo', `${old.mode},${old.blob},${from}`] : []
  if (old || isStaged) await git(root, ['update-index', '--force-remove', `./${path}`, ...entry])
  if (!old || from !== path) await removeFile(root, path)
  if (old) await git(root, ['checkout-index', '--force', '--index', '--', from], { limitMs: LIMIT_MS.work })
}

/** Makes a file as it is on the diff's old side, on disk and in the index. Returns the id of what it saved first. */
export async function discard(subject: Subject, name: FileName, version: string): Promise<string> {
  const { path: root, gitDir } = subject.checkout
  const paths = endsOf(name)
  // Read before the version is checked and compared after the copy, so that an agent's edit at any point shows.
  const [reading] = await Promise.allSettled([statesOf(root, paths)])
  const file = await fileAsSeen(subject, name, version)
  if (reading.status === 'rejected') throw reading.reason
  const before = reading.value
  const saved = new Discarded(gitDir)
  try {
    await saved.save(root, before)
    for (const { path, onDisk } of before) {
      const found = await Promise.all([saved.fileAt(path), join(root, path)].map(fingerprintOf))
      if (found.some((fingerprint) => fingerprint !== onDisk)) throw changedSince(path)
    }
  } catch (error) {
    await saved.delete().catch(() => undefined)
    if (error instanceof CallsignError) throw error
    throw new CallsignError(
      'GIT_FAILED',
      `${file.path} could not be saved, so it was not discarded. ${messageOf(error)}`,
    )
  }
  try {
    await revert(
      root,
      file,
      before.some(({ staged }) => staged.length > 0),
    )
  } catch (error) {
    const outcome = await putBack(root, saved, before, await statesOf(root, paths)).then(
      () => 'Nothing was discarded.',
      () => `What it held is in ${saved.folder}.`,
    )
    throw new CallsignError('GIT_FAILED', `${messageOf(error)} ${outcome}`)
  }
  saved.write({ root, before, after: await statesOf(root, paths) })
  await deleteExpired(gitDir).catch(() => undefined)
  return saved.id
}

function indexPartOf({ staged, isIntended }: FileState): unknown {
  return { staged, isIntended }
}

async function putBack(root: string, saved: Discarded, before: FileState[], now: FileState[]): Promise<void> {
  const differing = (partOf: (state: FileState) => unknown): FileState[] =>
    before.filter((state, index) => !isDeepStrictEqual(partOf(state), now[index] && partOf(now[index])))
  const inIndex = differing(indexPartOf)
  if (inIndex.length > 0) {
    await saved.returnBlobs(inIndex)
    // Mode 0 takes a path out, with all its stages. It has to come with an id, and any will do.
    const anyBlob = [...before, ...now].flatMap(({ staged }) => staged)[0]?.split(' ')[1]
    const lines = inIndex.flatMap(({ path, staged, isIntended }) =>
      [`0 ${anyBlob}`, ...(isIntended ? [] : staged)].map((entry) => `${entry}\t${path}\0`),
    )
    await git(root, ['update-index', '-z', '--index-info'], { input: lines.join('') })
  }
  // Removals come first, since on some disks the two names of a rename are one file.
  const onDisk = differing((state) => state.onDisk)
  for (const { path } of onDisk.filter((state) => state.onDisk === null)) await removeFile(root, path)
  for (const { path } of onDisk.filter((state) => state.onDisk !== null)) {
    const to = join(root, path)
    await mkdir(dirname(to), { recursive: true })
    // With a new time, or a build tool would take it for older than what it has made meanwhile.
    await cp(saved.fileAt(path), partialOf(to), { ...AS_IS, preserveTimestamps: false })
    await rename(partialOf(to), to)
  }
  for (const { path } of inIndex.filter(({ isIntended }) => isIntended))
    await git(root, ['add', '--intent-to-add', '--force', '--', path], LITERAL_PATHS)
  await saved.delete()
}

/** Each part must be as the discard left it, or as it was before, which is how an undo that was cut off left some. */
export async function undo({ path: root, gitDir }: WorktreeRecord, id: string): Promise<void> {
  const saved = new Discarded(gitDir, id)
  const facts = await saved.read()
  if (facts?.root !== root)
    throw new CallsignError('NOT_FOUND', `That discard has been undone already, or is over ${KEPT_DAYS} days old.`)
  const { before, after = [] } = facts
  const now = await statesOf(
    root,
    before.map(({ path }) => path),
  )
  for (const [index, { path, onDisk, staged }] of now.entries()) {
    const known = [before[index], after[index]]
    if (
      known.some((state) => state?.onDisk === onDisk) &&
      known.some((state) => isDeepStrictEqual(state?.staged, staged))
    )
      continue
    const message = `${path} has changed since it was discarded, so nothing was undone. What was discarded is in ${saved.fileAt('')}.`
    throw new CallsignError('WOULD_LOSE_WORK', message, { files: [path] })
  }
  await putBack(root, saved, before, now)
}
