import { useState } from 'react'
import { recall, remember } from '../window/storage.ts'

type Field = 'message' | 'title' | 'body'

const keyOf = (path: string, field: Field): string => `landing.${field}:${path}`

/** What has been typed for a worktree. It outlasts the dialog, so that one can leave to mend what a hook refused. */
export function useDraft(path: string, field: Field): [string | undefined, (text: string) => void] {
  const [draft, setDraft] = useState(() => recall('sessionStorage', keyOf(path, field)))
  const change = (text: string): void => {
    remember('sessionStorage', keyOf(path, field), text)
    setDraft(text)
  }
  return [typeof draft === 'string' ? draft : undefined, change]
}

export function forgetDrafts(path: string, ...fields: Field[]): void {
  for (const field of fields) remember('sessionStorage', keyOf(path, field), null)
}
