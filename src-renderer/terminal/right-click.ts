import type { Terminal } from '@xterm/xterm'

const RIGHT_BUTTON = 2

/**
 * A right click goes to the menu or to the program, never both. A program that has asked for the mouse gets it unless
 * Shift is held. An agent does not: it asks for the mouse all day, to scroll and select.
 */
export function routeRightClicks(terminal: Terminal, element: HTMLElement, isAgent: () => boolean): void {
  const isForProgram = ({ shiftKey }: MouseEvent): boolean =>
    terminal.modes.mouseTrackingMode !== 'none' && !shiftKey && !isAgent()
  const keepFromProgram = (event: MouseEvent): void => {
    if (event.button === RIGHT_BUTTON && !isForProgram(event)) event.stopPropagation()
  }
  element.addEventListener('mousedown', keepFromProgram, true)
  element.addEventListener('contextmenu', (event) => {
    if (event.button === RIGHT_BUTTON && isForProgram(event)) event.preventDefault()
  })
}
