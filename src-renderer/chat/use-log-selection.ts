import { useEffect, useRef, type RefObject } from 'react'

/** What was last selected in the log. A menu or the palette takes the page's selection away before Copy can run. */
export function useLogSelection(chat: RefObject<HTMLElement | null>): RefObject<string> {
  const selected = useRef('')
  useEffect(() => {
    const note = (): void => {
      const selection = getSelection()
      const node = selection?.anchorNode
      const element = node instanceof Element ? node : node?.parentElement
      if (element && chat.current?.contains(element) && !element.closest('.composer'))
        selected.current = selection?.toString() ?? ''
    }
    document.addEventListener('selectionchange', note)
    return () => document.removeEventListener('selectionchange', note)
  }, [chat])
  return selected
}
