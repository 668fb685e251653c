import { fieldsOf, git, LIMIT_MS } from '../git.ts'

export interface Difference {
  path: string
  isAdded: boolean
  isDeleted: boolean
  /** On the `to` side. */
  mode: string
  blob: string
}

/** The files that a checkout would change on its way from one commit or tree to another. */
export async function differencesOf(folder: string, from: string, to: string): Promise<Difference[]> {
  const args = ['diff-tree', '-r', '-z', '--no-renames', '--ignore-submodules=none', from, to]
  const fields = fieldsOf(await git(folder, args, { limitMs: LIMIT_MS.work }))
  return fields.flatMap((field, at) => {
    if (at % 2 === 1) return []
    const [, mode = '', , blob = '', status] = field.split(' ')
    return { path: fields[at + 1] ?? '', isAdded: status === 'A', isDeleted: status === 'D', mode, blob }
  })
}

/** The folders on the way to a path as git spells it, the innermost first. */
export function foldersAbove(path: string): string[] {
  const parts = path.split('/')
  return parts.slice(1).map((_, count) => parts.slice(0, -1 - count).join('/'))
}
