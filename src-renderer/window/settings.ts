import { create } from 'zustand'
import type { CoreConnection } from '../../src-client/connection.ts'
import { DEFAULT_SETTINGS, type SettingsState } from '../../src-shared/settings.ts'

/** The window has one look and one set of keys. They come ahead of the first workspace, so no default is drawn. */
export const useSettings = create<SettingsState>(() => ({ values: DEFAULT_SETTINGS, path: '' }))

export function followSettings(core: CoreConnection): void {
  core.listen((event) => {
    if (event.type !== 'settings') return
    // An older core lacks the newer settings.
    useSettings.setState({ ...event.state, values: { ...DEFAULT_SETTINGS, ...event.state.values } }, true)
  })
}

/** `key` is dotted, as in `font.size`. Undefined returns it to its default. */
export async function saveSetting(core: CoreConnection, key: string, value: unknown): Promise<void> {
  await core.call('settings', { key: key.split('.'), value })
}
