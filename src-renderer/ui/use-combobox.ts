import { useCombobox as useDownshift } from 'downshift'
import type { ComponentProps, KeyboardEvent } from 'react'

interface Options<T> {
  items: T[]
  /** The index of the current item, or -1. */
  active: number
  /** While true, the input takes the keyboard. */
  isOpen: boolean
  onMove: (item: T) => void
  onPick: (item: T) => void
  onKeyDown: (event: KeyboardEvent) => void
}

interface Parts<T> {
  input: ComponentProps<'input'>
  list: ComponentProps<'ul'>
  option: (item: T, index: number) => ComponentProps<'li'>
}

/** An input with a list. Only the arrows move the current item: the pointer does not, and Home and End stay the caret's. */
export function useCombobox<T>({ items, active, isOpen, onMove, onPick, onKeyDown }: Options<T>): Parts<T> {
  const { getInputProps, getMenuProps, getItemProps } = useDownshift({
    items,
    isOpen,
    highlightedIndex: active,
    // Downshift's own way ignores the list's scroll padding.
    scrollIntoView: (item) => item.scrollIntoView({ block: 'nearest' }),
  })
  const input = getInputProps({ 'aria-labelledby': undefined, spellCheck: false })
  const onKey = (event: KeyboardEvent): void => {
    if (event.nativeEvent.isComposing) return
    // Downshift tells of a move only in an effect, so a quick next key would start from the item before.
    const next = { ArrowDown: active + 1, ArrowUp: Math.max(active, 0) - 1 }[event.key]
    if (next !== undefined) {
      event.preventDefault()
      const item = items.at(next % items.length)
      if (item !== undefined) onMove(item)
    }
    onKeyDown(event)
  }
  return {
    input: { ...input, onKeyDown: onKey },
    list: getMenuProps({ 'aria-labelledby': undefined, tabIndex: -1, onMouseDown: (event) => event.preventDefault() }),
    option: (item, index) => ({
      ...getItemProps({ item, index }),
      onClick: () => onPick(item),
      onMouseMove: undefined,
    }),
  }
}
