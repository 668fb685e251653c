import type { KeyboardEvent } from 'react'

/** Moves the keyboard among the items of a list with two arrow keys, Home and End. Returns the item that it went to. */
export function rove(
  event: KeyboardEvent,
  selector: string,
  [back, forward]: [string, string],
): HTMLElement | undefined {
  const items = [...event.currentTarget.querySelectorAll<HTMLElement>(selector)]
  const at = items.findIndex((item) => item === event.target)
  const to = { [back]: at - 1, [forward]: (at + 1) % items.length, Home: 0, End: -1 }[event.key]
  if (at === -1 || to === undefined) return undefined
  event.preventDefault()
  const item = items.at(to)
  item?.focus()
  return item
}
