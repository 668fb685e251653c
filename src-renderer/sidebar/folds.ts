import { create } from 'zustand'
import { useWindow } from '../window/state.ts'

/** More than anyone has open. Those of what has closed are dropped as newer ones push them out. */
const MAX_FOLDS = 500

/** Folded rows that stand open for now, to show the current pane. Going round the agents so undoes no fold. */
const useRevealed = create<{ keys: string[] }>(() => ({ keys: [] }))

export function useIsFolded(): (key: string) => boolean {
  const folded = useWindow((state) => state.foldedRows)
  const revealed = useRevealed((state) => state.keys)
  return (key) => folded.includes(key) && !revealed.includes(key)
}

export function setFolded(key: string, isFolded: boolean): void {
  const others = (keys: string[]): string[] => keys.filter((other) => other !== key)
  useRevealed.setState(({ keys }) => ({ keys: others(keys) }))
  useWindow.setState(({ foldedRows }) => ({
    foldedRows: isFolded ? [...others(foldedRows), key].slice(-MAX_FOLDS) : others(foldedRows),
  }))
}

/** Those revealed before fold again, unless `keepsOthers`. */
export function reveal(keys: string[], keepsOthers: boolean): void {
  const folded = keys.filter((key) => useWindow.getState().foldedRows.includes(key))
  const before = useRevealed.getState().keys
  if (folded.length + before.length > 0)
    useRevealed.setState({ keys: keepsOthers ? [...new Set([...before, ...folded])] : folded })
}
