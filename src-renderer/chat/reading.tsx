import { createContext, use, type ReactElement } from 'react'
import { Marked } from '../ui/marked.tsx'

/** What every part of a conversation's view may need. */
export interface Reading {
  /** The pane or the conversation. */
  target: string
  /** Paths inside it are shown from there. */
  folder?: string
  /** Of the search, to be marked. */
  terms: string[]
}

export const ReadingContext = createContext<Reading>({ target: '', terms: [] })

export function Text({ children }: { children: string }): ReactElement {
  return <Marked text={children} terms={use(ReadingContext).terms} />
}
