import { useEffect, useState, type RefObject } from 'react'

/* By the page's own events. React's also come from a row's menu, which tells of no leaving as it closes. */

const MODIFIERS = ['Shift', 'Control', 'Alt', 'Meta']

function useWithin(ref: RefObject<HTMLElement | null>, arrival: 'pointermove' | 'focusin'): boolean {
  const [isWithin, setWithin] = useState(false)
  useEffect(() => {
    const listening = new AbortController()
    const options = { capture: true, signal: listening.signal }
    document.addEventListener(
      arrival,
      ({ target }) => setWithin(ref.current?.contains(target as Node) ?? false),
      options,
    )
    if (arrival === 'pointermove') {
      document.addEventListener('pointerout', ({ relatedTarget }) => relatedTarget ?? setWithin(false), options)
      document.addEventListener('keydown', ({ key }) => MODIFIERS.includes(key) || setWithin(false), options)
    }
    return () => listening.abort()
  }, [ref, arrival])
  return isWithin
}

/** A pointer that was left there by someone who is now typing does not count. */
export function usePointerWithin(ref: RefObject<HTMLElement | null>): boolean {
  return useWithin(ref, 'pointermove')
}

export function useKeyboardWithin(ref: RefObject<HTMLElement | null>): boolean {
  return useWithin(ref, 'focusin')
}
