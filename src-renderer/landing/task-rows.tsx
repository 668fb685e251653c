import { useLayoutEffect, useRef, useState, type FocusEvent, type KeyboardEvent, type ReactElement } from 'react'
import { TaskRow, type Row } from './task-row.tsx'

const stopsOf = (row: Element | null | undefined): HTMLElement[] => [
  ...(row?.querySelectorAll<HTMLElement>('a, button') ?? []),
]

/** Left and right go along a row. Up and down go to the same action of another, or else to its last. */
function move(event: KeyboardEvent<HTMLElement>): void {
  const { key, target, currentTarget } = event
  if (!(target instanceof HTMLElement)) return
  const row = target.closest('li')
  const rows: Record<string, Element | null | undefined> = {
    ArrowUp: row?.previousElementSibling,
    ArrowDown: row?.nextElementSibling,
    Home: currentTarget.firstElementChild,
    End: currentTarget.lastElementChild,
  }
  const step = { ArrowLeft: -1, ArrowRight: 1 }[key]
  if (step === undefined && !(key in rows)) return
  event.preventDefault()
  const stops = stopsOf(step === undefined ? rows[key] : row)
  const next =
    step === undefined
      ? (stops.find(({ textContent }) => textContent === target.textContent) ?? stops.at(-1))
      : stops[stops.indexOf(target) + step]
  next?.focus()
  next?.closest('li')?.scrollIntoView({ block: 'nearest' })
}

/** The keyboard starts in the row of `startPath`, and stays in the list when its row goes. */
export function TaskRows({ rows, startPath }: { rows: Row[]; startPath?: string }): ReactElement {
  const list = useRef<HTMLUListElement>(null)
  const hasStarted = useRef(false)
  const isPlacing = useRef(false)
  const [visited, setVisited] = useState<{ key?: string; path?: string; index: number }>({ path: startPath, index: 0 })
  const current =
    rows.find(({ key }) => key === visited.key) ??
    rows.find(({ task }) => task.path === visited.path) ??
    rows[Math.min(visited.index, rows.length - 1)]
  // Any later, an arrow could have moved the keyboard since this was drawn, and it would be taken back.
  useLayoutEffect(() => {
    const [active, row] = [document.activeElement, current && list.current?.children[rows.indexOf(current)]]
    const adrift = hasStarted.current ? 'body, .modal, .task *' : '*'
    hasStarted.current = true
    if (!row || row.contains(active) || !active?.matches(adrift)) return
    // A task that is being finished or brought back has no row for a moment, and is still the one that is wanted.
    isPlacing.current = true
    stopsOf(row).at(-1)?.focus()
    isPlacing.current = false
  })
  const noteVisit = ({ target }: FocusEvent): void => {
    if (isPlacing.current) return
    const index = rows.findIndex(({ key }) => key === target.closest('li')?.dataset['key'])
    setVisited({ key: rows[index]?.key, path: rows[index]?.task.path, index })
  }
  return (
    <ul ref={list} className="task-list" aria-label="Tasks" onKeyDown={move} onFocus={noteVisit}>
      {rows.map((row) => (
        <TaskRow key={row.key} row={row} isCurrent={row === current} />
      ))}
    </ul>
  )
}
