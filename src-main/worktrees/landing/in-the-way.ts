import { readdir } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { CallsignError } from '../../../src-shared/errors.ts'
import { statIfThere, upwardsFrom } from '../../system/paths.ts'
import { hiddenEdits } from '../losses.ts'
import { isVacant } from '../placement.ts'
import { indexOf, statusOf, SUBMODULE_MODE } from '../status.ts'
import { withList } from '../with-list.ts'
import { differencesOf, type Difference } from './differences.ts'

/** What a folder would still hold, once the files that are `leaving` had left. */
async function remainingIn(checkout: string, folder: string, leaving: string[]): Promise<string[]> {
  if (!leaving.some((name) => name.startsWith(`${folder}/`)))
    return (await isVacant(join(checkout, folder))) ? [] : [`${folder}/`]
  const remaining: string[] = []
  for (const entry of await readdir(join(checkout, folder), { withFileTypes: true })) {
    const name = `${folder}/${entry.name}`
    if (entry.isDirectory()) remaining.push(...(await remainingIn(checkout, name, leaving)))
    else if (!leaving.includes(name)) remaining.push(name)
  }
  return remaining
}

/** What lies where a new file is to go, unless it is going itself. The disk is asked, since git's status skips over ignored folders. */
async function occupantsOf(checkout: string, { path, mode }: Difference, leaving: string[]): Promise<string[]> {
  // A rename that changes only the case finds the old file under the new name, where case is ignored.
  const isLeaving = (name: string): boolean => leaving.some((other) => other.toLowerCase() === name.toLowerCase())
  for (const step of [...upwardsFrom(dirname(path))].toReversed().concat(path)) {
    const stats = await statIfThere(join(checkout, step))
    if (step !== '.' && !stats?.isDirectory()) return !stats || isLeaving(step) ? [] : [step]
  }
  // Git writes nothing into a submodule's folder.
  return mode === SUBMODULE_MODE ? [] : remainingIn(checkout, path, leaving)
}

async function filesInTheWay(checkout: string, differences: Difference[]): Promise<string[]> {
  const touched = new Map(differences.map((difference) => [difference.path, difference]))
  const entries = (await indexOf(checkout)).filter(({ path }) => touched.has(path))
  // A submodule's new commit is only noted in the index, so its folder may hold anything, and mostly lags behind.
  for (const { path, mode, blob } of entries) {
    const difference = touched.get(path)
    if (mode === SUBMODULE_MODE && difference?.mode === mode && difference.former.blob === blob) touched.delete(path)
  }
  const { changed } = await statusOf(checkout)
  const found = [...changed.filter((path) => touched.has(path)), ...(await hiddenEdits(checkout, checkout, entries))]
  const leaving = differences.flatMap(({ path, isDeleted }) => (isDeleted ? path : []))
  for (const difference of touched.values()) {
    // To put a file in a submodule's place, git deletes its folder with all that is ignored there.
    const needsRoom = difference.isAdded || (difference.former.mode === SUBMODULE_MODE && !difference.isDeleted)
    if (needsRoom) found.push(...(await occupantsOf(checkout, difference, leaving)))
  }
  return [...new Set(found)].sort()
}

/** Refuses a move of the checkout that would touch a file of the user's own: one that is edited, untracked or ignored. */
export async function refuseOverwriting(checkout: string, from: string, to: string): Promise<void> {
  const files = await filesInTheWay(checkout, await differencesOf(checkout, from, to))
  if (files.length === 0) return
  const opening = `This would overwrite your own files in ${checkout}:`
  const message = withList(opening, files, 'They were left as they are. Commit them or move them, and try again.')
  throw new CallsignError('WOULD_LOSE_WORK', message, { files })
}
