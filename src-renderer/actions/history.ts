import { flushSync } from 'react-dom'
import { toFailure } from '../../src-shared/errors.ts'
import type { Conversation } from '../../src-shared/model.ts'
import type { CoreHandle } from '../core/handle.ts'
import { goToPane, returnKeyboard } from '../window/focus.ts'
import { useWindow } from '../window/state.ts'
import { offerRemedy, showWarnings, type Remedy } from './missing-folder.ts'

export const SEARCH_FIELD = 'history-search'

export function focusSearch(): void {
  document.getElementById(SEARCH_FIELD)?.focus()
}

export function startSearch(core: CoreHandle): void {
  flushSync(() => {
    useWindow.setState({ sidebarHidden: false })
    core.history.open()
  })
  const field = document.getElementById(SEARCH_FIELD)
  field?.focus()
  if (field instanceof HTMLInputElement) field.select()
}

export function leaveHistory(core: CoreHandle): void {
  core.history.close()
  returnKeyboard()
}

/** Goes to its pane if it has one. */
export async function resume(core: CoreHandle, { provider, sessionId }: Conversation, chat?: true): Promise<void> {
  const open = async (remedy: Remedy): Promise<void> => {
    const pane = await core
      .call('spawn', { kind: provider, resume: sessionId, chat, ...remedy })
      .catch((error: unknown) => toFailure(error).paneId ?? Promise.reject(error))
    goToPane(core, typeof pane === 'string' ? pane : pane.id)
    leaveHistory(core)
    if (typeof pane !== 'string') showWarnings(pane)
  }
  await open({}).catch((error: unknown) => offerRemedy(error, open))
}

export function renameInHistory({ handle, name }: Conversation, surface: 'history' | 'preview'): void {
  useWindow.setState({ editing: { surface, placeId: handle, target: handle, name }, typedName: undefined })
}
