import { create } from 'zustand'
import { recall, remember } from '../window/storage.ts'

const KEY = 'launcherPrompt'
const saved = recall('sessionStorage', KEY)

/** The launcher's prompt, which outlasts the launcher and a reload until an agent has it. */
export const useDraft = create<{ text: string }>(() => ({ text: typeof saved === 'string' ? saved : '' }))

export function setDraft(text: string): void {
  useDraft.setState({ text })
  remember('sessionStorage', KEY, text)
}

/** A launcher that opens meanwhile begins empty. If `start` fails the prompt returns, above whatever is there by then. */
export async function withDraftTaken<T>(start: () => Promise<T>): Promise<T> {
  const { text } = useDraft.getState()
  useDraft.setState({ text: '' })
  try {
    const started = await start()
    setDraft(useDraft.getState().text)
    return started
  } catch (error) {
    setDraft([text, useDraft.getState().text].filter(Boolean).join('\n\n'))
    throw error
  }
}
