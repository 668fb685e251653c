import { useEffect, type RefObject } from 'react'

/**
 * What has the keyboard can go by no act of the user's: a request is answered elsewhere, or an item leaves the page.
 * `heir` then takes it, which in a chat is the log. In the composer, an Enter that was meant for a button would send
 * the draft.
 */
export function useKeptKeyboard(body: RefObject<HTMLElement | null>, heir = '[role=log]'): void {
  useEffect(() => {
    const root = body.current
    if (!root) return undefined
    let holder: Element | null = null
    const note = (): void => void (holder = root.contains(document.activeElement) ? document.activeElement : null)
    const observer = new MutationObserver(() => {
      if (holder?.isConnected === false && document.activeElement === document.body)
        root.querySelector<HTMLElement>(heir)?.focus()
    })
    document.addEventListener('focusin', note)
    observer.observe(root, { childList: true, subtree: true })
    return () => {
      document.removeEventListener('focusin', note)
      observer.disconnect()
    }
  }, [body, heir])
}
