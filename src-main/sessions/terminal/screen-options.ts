import type { Host } from '../../../src-host/host.ts'
import { schemeOf, TERMINAL_COLOURS, type Colours } from '../../../src-shared/palettes.ts'
import type { Settings } from '../../settings/settings.ts'

/** Keeps the host's screens as the settings say. Returns what takes a window's colours, which programs ask for to choose a theme. */
export function followScreenSettings(host: Host, settings: Settings): (colours: Colours) => void {
  let shown: Colours = TERMINAL_COLOURS.callsign.dark
  const show = (colours: Colours): void => {
    const { palette, scrollback } = settings.state.values
    shown = colours
    host.configure({ colours: { ...colours, ansi: TERMINAL_COLOURS[palette][schemeOf(colours)].ansi }, scrollback })
  }
  const apply = (): void => {
    const { theme, palette } = settings.state.values
    // Only a window knows the system's theme, so under `system` the last scheme stays until one reports.
    show(TERMINAL_COLOURS[palette][theme === 'system' ? schemeOf(shown) : theme])
  }
  settings.on('change', apply)
  apply()
  return show
}
