import type { CoreHandle } from './handle.ts'

/** Makes something for a core when it is first asked for, and keeps it for as long as that core's handle lasts. */
export function perCore<T extends object>(make: (core: CoreHandle) => T): (core: CoreHandle) => T {
  const made = new WeakMap<CoreHandle, T>()
  return (core) => {
    const one = made.get(core) ?? make(core)
    made.set(core, one)
    return one
  }
}
