/** OpenCode supplies this module to its plugins. */
declare module 'solid-js' {
  export function createRoot<T>(run: (dispose: () => void) => T): T
  export function createEffect(run: () => void): void
  export function createSignal<T>(value: T): [() => T, (value: T) => void]
}
