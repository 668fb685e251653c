import { resolveBindings, type Bindings } from '../../src-shared/bindings.ts'
import { COMMAND_IDS, COMMANDS, type CommandId } from '../../src-shared/commands.ts'
import { desktop, isMac } from '../platform.ts'
import { useSettings } from '../window/settings.ts'

/** The commands that this host has. */
export const OFFERED: CommandId[] = COMMAND_IDS.filter((id) => desktop !== undefined || !COMMANDS[id].isDesktopOnly)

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
