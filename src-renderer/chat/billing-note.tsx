import type { ReactElement } from 'react'
import { create } from 'zustand'
import { returnKeyboard } from '../window/focus.ts'
import { recall, remember } from '../window/storage.ts'

const KEY = 'billingNoteRead'

const useIsRead = create(() => recall('localStorage', KEY) === true)

function dismiss(): void {
  remember('localStorage', KEY, true)
  useIsRead.setState(true)
  returnKeyboard()
}

export function BillingNote(): ReactElement | null {
  if (useIsRead()) return null
  return (
    <p className="chat-note billing-note" role="note">
      A vendor may bill an agent in a chat differently from the same agent in a terminal. Check your plan.{' '}
      <button type="button" className="link-button" onClick={dismiss}>
        Got it
      </button>
    </p>
  )
}
