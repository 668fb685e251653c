import { resolveBindings, type Bindings } from '../../src-shared/bindings.ts'
import { useSettings } from '../core/settings.ts'
import { isMac } from '../platform.ts'

let resolved: { from: unknown; bindings: Bindings } | undefined

export function bindings(): Bindings {
  const { keys } = useSettings.getState().values
  if (resolved?.from !== keys) resolved = { from: keys, bindings: resolveBindings(keys, isMac) }
  return resolved.bindings
}

/** For a component that shows keys, so that it is drawn again when they change. */
export function useBindings(): Bindings {
  return useSettings(bindings)
}
