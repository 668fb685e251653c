import { create } from 'zustand'
import type { Extent } from '../../src-shared/pane-sizes.ts'

/** The room that a tab's panes share. */
export const useStage = create<{ extent?: Extent }>(() => ({}))

export function measureStage(stage: HTMLElement | null): (() => void) | undefined {
  if (!stage) return undefined
  const measure = (): void => {
    const { clientWidth: right, clientHeight: down } = stage
    if (right > 0 && down > 0) useStage.setState({ extent: { right, down } })
  }
  const observer = new ResizeObserver(measure)
  observer.observe(stage)
  measure()
  return () => observer.disconnect()
}
