import { freshellFiles, noteOfferAnswered } from '../conversations/files/freshell-offer.ts'
import { readNamesFile } from '../conversations/files/read.ts'
import { backUp, takeNames } from '../conversations/files/take.ts'
import { expandPath } from '../system/files.ts'
import { homePaths } from '../system/home.ts'
import type { Operation } from './operation.ts'

const importNames: Operation<'import', 'home' | 'records'> = async ({ home, records: { store, names } }, input) => {
  const files = await Promise.all(
    [...input.files.map((path) => expandPath(path)), ...(input.uploads ?? [])].map(readNamesFile),
  )
  const backups = files.map((file) => backUp(homePaths(home).imports, file))
  const report = store.transact(() => {
    if (files.some(({ path }) => freshellFiles().includes(path))) noteOfferAnswered(store)
    return takeNames(names, files, input.force)
  })
  return { ...report, backups }
}

export { importNames as import }
