import { create } from 'zustand'

interface Selection {
  paneIds: ReadonlySet<string>
  /** The row that a range begins at, and what was selected before the range. */
  anchor?: { key: string; paneIds: ReadonlySet<string> }
}

/** The agents that have been selected in the sidebar, to get one prompt. */
export const useSelection = create<Selection>(() => ({ paneIds: new Set() }))
