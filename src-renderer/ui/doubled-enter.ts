const DOUBLED_MS = 500

/** For an Enter that moves the keyboard. A second one would land on what comes next, such as an agent's own dialog. */
export function ignoreDoubledEnter(): void {
  let last = performance.now()
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key !== 'Enter' || (!event.repeat && event.timeStamp - last > DOUBLED_MS))
      return window.removeEventListener('keydown', onKeyDown, true)
    last = event.timeStamp
    event.preventDefault()
    event.stopPropagation()
  }
  window.addEventListener('keydown', onKeyDown, true)
}
