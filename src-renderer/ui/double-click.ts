const MOUSE_EVENTS = ['mousedown', 'click', 'auxclick', 'dblclick'] as const

function onMouse(event: MouseEvent): void {
  if (event.detail > 1) {
    event.preventDefault()
    event.stopPropagation()
  } else if (event.type === 'mousedown') {
    for (const type of MOUSE_EVENTS) window.removeEventListener(type, onMouse, true)
  }
}

/** For a click that takes away what was clicked. The second of a double click would land on what took its place. */
export function ignoreRestOfDoubleClick(): void {
  for (const type of MOUSE_EVENTS) window.addEventListener(type, onMouse, true)
}
