import { useLayoutEffect, useState, type CSSProperties, type RefObject, type UIEvent } from 'react'
import { useWindow } from '../window/state.ts'

/** With the gap after it. About two words of a name fit. */
const LEAST_WIDTH = 140
const GAP = 2
/** What shares the tabs' room: New Tab with a place to take hold of the window, and the button for hidden tabs. */
const BESIDE = { always: 66, overflow: 62 }

export interface TabFit {
  /** The places of the tabs that are wholly in sight. `to` is past the last. */
  from: number
  to: number
  list: { style: CSSProperties; onScroll: (event: UIEvent) => void }
}

/** Where not all tabs fit, a whole number of them share the room, and the list scrolls to the active one. */
export function useTabFit(room: RefObject<HTMLElement | null>, count: number, activePlace: number): TabFit {
  const [roomWidth, setRoomWidth] = useState(Infinity)
  useLayoutEffect(() => {
    const element = room.current
    if (!element) return undefined
    const measure = (): void => setRoomWidth(element.clientWidth - BESIDE.always)
    measure()
    const observer = new ResizeObserver(measure)
    observer.observe(element)
    return () => observer.disconnect()
  }, [room])

  const overflows = count > 1 && count * LEAST_WIDTH > roomWidth
  const shared = Math.max(LEAST_WIDTH, roomWidth - BESIDE.overflow)
  const shown = overflows ? Math.floor(shared / LEAST_WIDTH) : count
  const width = overflows ? Math.floor(shared / shown) : LEAST_WIDTH
  // In tabs, so that it holds when their width changes.
  const [scrolled, setScrolled] = useState(0)
  // The active tab can be gone to again after it has been scrolled away, and a rename leaves the list between tabs.
  const focusRequests = useWindow((state) => state.focusRequests)
  useLayoutEffect(() => {
    const list = room.current?.querySelector('[role=tablist]')
    const first = Math.min(activePlace, Math.max(activePlace - shown + 1, Math.round((list?.scrollLeft ?? 0) / width)))
    list?.scrollTo({ left: first * width })
  }, [room, activePlace, shown, width, focusRequests])

  const first = Math.min(scrolled, count - shown)
  const sizes = { '--tab-width': `${width - GAP}px`, width: overflows ? shown * width - GAP : undefined }
  // A scaled display scrolls by parts of a pixel.
  const onScroll = ({ currentTarget }: UIEvent): void =>
    setScrolled(Math.round((currentTarget.scrollLeft / width) * 10) / 10)
  return { from: Math.ceil(first), to: Math.floor(first) + shown, list: { style: sizes, onScroll } }
}
