import { remember } from '../window/storage.ts'
import { useKeptText } from '../window/use-kept-text.ts'

type Field = 'message' | 'title' | 'body'

const keyOf = (path: string, field: Field): string => `landing.${field}:${path}`

/** What has been typed for a worktree. It outlasts the dialog, so that one can leave to mend what a hook refused. */
export function useDraft(path: string, field: Field): [string | undefined, (text: string) => void] {
  return useKeptText(keyOf(path, field))
}

export function forgetDrafts(path: string, ...fields: Field[]): void {
  for (const field of fields) remember('sessionStorage', keyOf(path, field), null)
}
