import { useEffect, type RefObject } from 'react'
import { FIELD, focusList } from './keys.ts'

/**
 * When what has the keyboard goes, a dialog takes it for its own frame, where no key works. It goes to the list instead.
 * But from a field that went while it was being typed in, it is set aside on the title, so that the rest answers nothing.
 */
export function useKeyboardHome(body: RefObject<HTMLElement | null>): void {
  useEffect(() => {
    const root = body.current
    if (!root) return undefined
    let holder: Element | undefined
    const onFocusIn = ({ target }: FocusEvent): void => {
      if (!(target instanceof Element)) return
      if (!target.contains(root)) return void (holder = target)
      const wasTyping = holder?.isConnected === false && holder.matches(FIELD)
      const title = root.querySelector<HTMLElement>('.inbox-title')
      if (wasTyping && title) title.focus()
      else focusList(root)
    }
    document.addEventListener('focusin', onFocusIn)
    return () => document.removeEventListener('focusin', onFocusIn)
  }, [body])
}
