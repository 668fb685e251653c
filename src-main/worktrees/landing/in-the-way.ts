import { join } from 'node:path'
import { CallsignError } from '../../../src-shared/errors.ts'
import { statIfThere } from '../../system/paths.ts'
import { hiddenEdits } from '../losses.ts'
import { isVacant } from '../placement.ts'
import { indexOf, statusOf } from '../status.ts'
import { differencesOf, foldersAbove, type Difference } from './differences.ts'

const LISTED = 40

export function withFiles(opening: string, files: string[], closing: string): string {
  const more = files.length > LISTED ? [`and ${files.length - LISTED} more`] : []
  return [opening, ...[...files.slice(0, LISTED), ...more].map((line) => `  ${line}`), closing].join('\n')
}

/** What lies where a new file is to go, unless it is going itself. The disk is asked, since git's status skips over ignored folders. */
async function occupantsOf(checkout: string, path: string, leaving: string[], own: string[]): Promise<string[]> {
  // A rename that changes only the case finds the old file under the new name, where case is ignored.
  const isLeaving = (name: string): boolean => leaving.some((other) => other.toLowerCase() === name.toLowerCase())
  for (const folder of foldersAbove(path).toReversed()) {
    const stats = await statIfThere(join(checkout, folder))
    if (!stats?.isDirectory()) return !stats || isLeaving(folder) ? [] : [folder]
  }
  const stats = await statIfThere(join(checkout, path))
  if (!stats?.isDirectory()) return !stats || isLeaving(path) ? [] : [path]
  const isInside = (name: string): boolean => name.startsWith(`${path}/`)
  if (leaving.some(isInside)) return own.filter(isInside)
  return (await isVacant(join(checkout, path))) ? [] : [`${path}/`]
}

async function filesInTheWay(checkout: string, differences: Difference[]): Promise<string[]> {
  const touched = new Set(differences.map(({ path }) => path))
  const { changed, untracked, ignored } = await statusOf(checkout)
  const entries = (await indexOf(checkout)).filter(({ path }) => touched.has(path))
  const found = [...changed.filter((path) => touched.has(path)), ...(await hiddenEdits(checkout, checkout, entries))]
  const leaving = differences.flatMap(({ path, isDeleted }) => (isDeleted ? path : []))
  const own = [...changed, ...untracked, ...ignored]
  for (const { path, isAdded } of differences)
    if (isAdded) found.push(...(await occupantsOf(checkout, path, leaving, own)))
  return [...new Set(found)].sort()
}

/** Refuses a move of the checkout that would touch a file of the user's own: one that is edited, untracked or ignored. */
export async function refuseOverwriting(checkout: string, from: string, to: string): Promise<void> {
  const files = await filesInTheWay(checkout, await differencesOf(checkout, from, to))
  if (files.length === 0) return
  const opening = `This would overwrite your own files in ${checkout}:`
  const message = withFiles(opening, files, 'They were left as they are. Commit them or move them, and try again.')
  throw new CallsignError('WOULD_LOSE_WORK', message, { files })
}
