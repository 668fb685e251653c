import { expandPath } from '../files.ts'
import { homePaths } from '../home.ts'
import { freshellFiles, noteOfferAnswered } from '../names/files/freshell-offer.ts'
import { readNamesFile } from '../names/files/read.ts'
import { backUp, takeNames } from '../names/files/take.ts'
import type { Operation } from './operation.ts'

export const importNames: Operation<'import'> = async ({ home, store, names }, input) => {
  const files = await Promise.all(input.files.map((path) => readNamesFile(expandPath(path))))
  const backups = files.map((file) => backUp(homePaths(home).imports, file))
  const report = store.transact(() => {
    if (files.some(({ path }) => freshellFiles().includes(path))) noteOfferAnswered(store)
    return takeNames(names, files, input.force)
  })
  return { ...report, backups }
}
