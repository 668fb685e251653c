import { useLayoutEffect, type RefObject } from 'react'
import { useFromReading, useReading, type Part } from './reading.ts'

/** Gives the element the keyboard when the pane asks for that part, even if it is drawn only afterwards. */
export function useFocus(part: Part, element: RefObject<HTMLElement | null>): { onFocus: () => void } {
  const reading = useReading()
  const isAsked = useFromReading(({ toFocus }) => toFocus === part)
  useLayoutEffect(() => {
    if (!isAsked) return
    element.current?.focus({ preventScroll: true })
    reading.set({ toFocus: undefined })
  }, [reading, element, isAsked])
  return {
    onFocus: () => {
      if (document.activeElement === element.current) reading.set({ lastFocused: part })
    },
  }
}
