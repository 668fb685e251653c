import { create } from 'zustand'
import { DEFAULT_SETTINGS, type SettingsState } from '../../src-shared/settings.ts'
import { core } from './connection.ts'

/** They arrive ahead of the first workspace, so nothing is drawn with the defaults. */
export const useSettings = create<SettingsState>(() => ({ values: DEFAULT_SETTINGS, path: '' }))

export function followSettings(): void {
  core.listen((event) => {
    if (event.type === 'settings') useSettings.setState(event.state, true)
  })
}

/** `key` is dotted, as in `font.size`. Undefined returns it to its default. */
export async function saveSetting(key: string, value: unknown): Promise<void> {
  await core.call('settings', { key: key.split('.'), value })
}
