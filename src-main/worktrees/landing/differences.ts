import { fieldsOf, git, LIMIT_MS } from '../git.ts'

export interface Difference {
  path: string
  isAdded: boolean
  isDeleted: boolean
  /** On the `to` side. */
  mode: string
  blob: string
  /** On the `from` side. */
  former: { mode: string; blob: string }
}

/** The files that a checkout would change on its way from one commit or tree to another. */
export async function differencesOf(folder: string, from: string, to: string): Promise<Difference[]> {
  const args = ['diff-tree', '-r', '-z', '--no-renames', '--ignore-submodules=none', from, to]
  const fields = fieldsOf(await git(folder, args, { limitMs: LIMIT_MS.work }))
  return fields.flatMap((field, at) => {
    if (at % 2 === 1) return []
    const [formerMode = '', mode = '', formerBlob = '', blob = '', status] = field.slice(1).split(' ')
    const former = { mode: formerMode, blob: formerBlob }
    return { path: fields[at + 1] ?? '', isAdded: status === 'A', isDeleted: status === 'D', mode, blob, former }
  })
}
