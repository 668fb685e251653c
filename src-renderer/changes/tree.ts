import type { ChangedFile } from '../core/changes-listing.ts'

export interface TreeItem {
  /** A folder's ends in a slash. */
  path: string
  name: string
  depth: number
  file?: ChangedFile
}

/** Folders before files at each level, as in an editor. The diff has the same order. */
export function inTreeOrder<T extends { path: string }>(files: T[]): T[] {
  const sortKeyOf = (path: string): string => {
    const parts = path.split(/\/(?=.)/s)
    const ranked = parts.map((part, index) => `${index < parts.length - 1 ? 0 : 1}${part.toLowerCase()}\0${part}`)
    return ranked.join('\0')
  }
  return files
    .map((file) => ({ file, key: sortKeyOf(file.path) }))
    .sort((one, other) => (one.key < other.key ? -1 : 1))
    .map(({ file }) => file)
}

/** The items in sight, of files that are in tree order. A folder that holds only a folder is one item with it. */
export function treeOf(files: ChangedFile[], closed: ReadonlySet<string>, parent = '', depth = 0): TreeItem[] {
  const stepOf = ({ path }: ChangedFile): string => /^[^/]*\/(?=.)/s.exec(path.slice(parent.length))?.[0] ?? ''
  return [...Map.groupBy(files, stepOf)].flatMap(([step, within]): TreeItem[] => {
    if (step === '')
      return within.map((file) => ({ path: file.path, name: file.path.slice(parent.length), depth, file }))
    const path = sharedFolder(within)
    const folder = { path, name: path.slice(parent.length, -1), depth }
    return closed.has(path) ? [folder] : [folder, ...treeOf(within, closed, path, depth + 1)]
  })
}

/** With its slash, or empty. */
export function folderOf(path: string): string {
  return path.slice(0, path.slice(0, -1).lastIndexOf('/') + 1)
}

function sharedFolder(files: ChangedFile[]): string {
  let folder = folderOf(files[0]?.path ?? '')
  for (const { path } of files) while (!path.startsWith(folder)) folder = folderOf(folder)
  return folder
}
