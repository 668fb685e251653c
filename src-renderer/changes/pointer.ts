import type { MouseEvent as ReactMouseEvent } from 'react'
import { commentOnSelection } from './comment-actions.ts'
import { attempt } from './keys.ts'
import { selectTo } from './moves.ts'
import type { Reading } from './reading.ts'
import type { Row } from './rows.ts'

/** Selects the lines that the pointer passes, and opens a comment on them when it is let go. */
function dragOverLines(reading: Reading, view: Element): void {
  const dragging = new AbortController()
  const { signal } = dragging
  const follow = ({ target }: MouseEvent): void => {
    const row = target instanceof Element && view.contains(target) ? target.closest<HTMLElement>('.diff-row') : null
    const { rows, cursor } = reading.state
    const index = Number(row?.dataset['index'])
    if (row && !row.dataset['stuck'] && index !== rows.indexOf(cursor)) selectTo(reading, index)
  }
  const finish = (): void => {
    dragging.abort()
    attempt(() => commentOnSelection(reading))
  }
  window.addEventListener('mousemove', follow, { signal })
  window.addEventListener('mouseup', finish, { signal })
  window.addEventListener('blur', () => dragging.abort(), { signal })
}

/** A press puts the cursor in a row, or with Shift selects up to it. On a line's number it begins a comment. */
export function pressRow(reading: Reading, row: Row, event: ReactMouseEvent): void {
  const { target, currentTarget, shiftKey, button } = event
  if (!(target instanceof Element) || target.closest('.comment-editor')) return
  const isOnNumber = target.closest('.line-gutter') !== null && button === 0
  // A button's row can leave the page, and must not take the keyboard with it.
  if (isOnNumber || shiftKey || target.closest('button')) {
    event.preventDefault()
    reading.set({ toFocus: 'diff' })
  }
  if (button !== 0 && currentTarget.ariaSelected === 'true') return
  if (shiftKey && row.type === 'lines' && reading.cursorRow?.type === 'lines') {
    selectTo(reading, reading.state.rows.indexOf(row.key))
  } else {
    const side = target.closest('[data-half=old]') ? 'old' : 'new'
    reading.set({ cursor: row.key, mark: undefined, side })
  }
  if (isOnNumber && currentTarget.parentElement) dragOverLines(reading, currentTarget.parentElement)
}
