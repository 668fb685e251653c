import { createStore, type StoreApi } from 'zustand'
import type { CoreHandle } from '../core/handle.ts'
import { perCore } from '../core/per-core.ts'

/** What has been typed and ticked for a request, and not yet given. It can be a secret, so it is never saved. */
interface AnswerDraft {
  text: string
  chosen: string[]
}

const draftsOf = perCore((core): Map<string, { requestId: string; draft: StoreApi<AnswerDraft> }> => {
  const drafts = new Map<string, { requestId: string; draft: StoreApi<AnswerDraft> }>()
  core.store.subscribe((_now, before) => {
    for (const { id, asking } of drafts.size > 0 ? (before.workspace?.panes ?? []) : []) {
      const isOver = asking !== undefined && asking.id !== core.pane(id)?.asking?.id
      if (isOver && drafts.get(id)?.requestId === asking.id) drafts.delete(id)
    }
  })
  return drafts
})

/** It lasts as long as its request, through any change of tab, and is the same in the chat and the inbox. */
export function answerDraftOf(core: CoreHandle, paneId: string, requestId: string): StoreApi<AnswerDraft> {
  const drafts = draftsOf(core)
  const kept = drafts.get(paneId)
  if (kept?.requestId === requestId) return kept.draft
  const draft = createStore<AnswerDraft>(() => ({ text: '', chosen: [] }))
  drafts.set(paneId, { requestId, draft })
  return draft
}
