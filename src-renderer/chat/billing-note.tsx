import { useLayoutEffect, type ReactElement } from 'react'
import { create } from 'zustand'
import { returnKeyboard } from '../window/focus.ts'
import { recall, remember } from '../window/storage.ts'

const KEY = 'billingNoteRead'

const useIsRead = create(() => recall('localStorage', KEY) === true)
/** The chats in view, of which only the first says it. */
const useShown = create<{ paneIds: string[] }>(() => ({ paneIds: [] }))

function dismiss(): void {
  remember('localStorage', KEY, true)
  useIsRead.setState(true)
  returnKeyboard()
}

export function BillingNote({ paneId }: { paneId: string }): ReactElement | null {
  useLayoutEffect(() => {
    useShown.setState(({ paneIds }) => ({ paneIds: [...paneIds, paneId] }))
    return () => useShown.setState(({ paneIds }) => ({ paneIds: paneIds.filter((id) => id !== paneId) }))
  }, [paneId])
  const isFirst = useShown(({ paneIds }) => paneIds[0] === paneId)
  if (useIsRead() || !isFirst) return null
  return (
    <p className="chat-note billing-note" role="note">
      A vendor may bill an agent in a chat differently from the same agent in a terminal. Check your plan.{' '}
      <button type="button" className="link-button" onClick={dismiss}>
        Got it
      </button>
    </p>
  )
}
