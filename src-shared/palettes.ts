import type { SettingValues } from './settings.ts'

export type Scheme = 'light' | 'dark'

/** Each colour is `#rrggbb`. */
export interface TerminalColours {
  foreground: string
  background: string
  /** Black, red, green, yellow, blue, magenta, cyan and white, then their bright forms. */
  ansi: string[]
}

function form(foreground: string, background: string, usual: string, bright: string): TerminalColours {
  return { foreground, background, ansi: `${usual} ${bright}`.split(' ') }
}

/** The window draws with these and the core answers queries with them. The rest of the window's are in theme.css. */
export const TERMINAL_COLOURS: Record<SettingValues['palette'], Record<Scheme, TerminalColours>> = {
  callsign: {
    dark: form(
      '#e2e4e9',
      '#16181d',
      '#282b33 #f2777a #85c98b #e6c07b #7fa8f7 #c99bf0 #6cc7d1 #c9ccd4',
      '#7b8190 #ff9497 #a2e0a7 #f5d698 #a0c0ff #ddb8ff #8fe0e9 #f4f5f7',
    ),
    light: form(
      '#22242a',
      '#fdfdfc',
      '#24262b #c4323a #23793a #8d6200 #2f58cf #8a3fc4 #14747f #a9adb5',
      '#6b707b #d9444c #2c8f47 #a87400 #3f6ce8 #a054dc #1b8a97 #d9dbdf',
    ),
  },
  nord: {
    dark: form(
      '#e5e9f0',
      '#2e3440',
      '#3b4252 #bf616a #a3be8c #ebcb8b #81a1c1 #b48ead #88c0d0 #e5e9f0',
      '#4c566a #d9848c #b5d19c #f3d9a4 #9ab8d6 #c9a5c2 #8fbcbb #eceff4',
    ),
    light: form(
      '#2e3440',
      '#eceff4',
      '#3b4252 #a8434e #4f7034 #86641a #42658f #85587d #2e6f80 #aab3c4',
      '#4c566a #bf616a #5f8242 #9a7420 #5e81ac #9a6c92 #3d7f7e #d8dee9',
    ),
  },
  solarized: {
    dark: form(
      '#c5cfcb',
      '#002b36',
      '#073642 #dc322f #859900 #b58900 #268bd2 #d33682 #2aa198 #eee8d5',
      '#657b83 #cb4b16 #9db31a #d0a215 #52a7e3 #6c71c4 #45bdb3 #fdf6e3',
    ),
    light: form(
      '#2c4850',
      '#fdf6e3',
      '#073642 #dc322f #859900 #b58900 #268bd2 #d33682 #2aa198 #93a1a1',
      '#586e75 #cb4b16 #687800 #8f6c00 #1c6fa9 #6c71c4 #1e7d76 #eee8d5',
    ),
  },
  gruvbox: {
    dark: form(
      '#ebdbb2',
      '#282828',
      '#3c3836 #cc241d #98971a #d79921 #458588 #b16286 #689d6a #a89984',
      '#928374 #fb4934 #b8bb26 #fabd2f #83a598 #d3869b #8ec07c #ebdbb2',
    ),
    light: form(
      '#3c3836',
      '#fbf1c7',
      '#3c3836 #cc241d #98971a #d79921 #458588 #b16286 #689d6a #a89984',
      '#7c6f64 #9d0006 #79740e #b57614 #076678 #8f3f71 #427b58 #ebdbb2',
    ),
  },
}

export type Colours = Pick<TerminalColours, 'foreground' | 'background'>

export function channelsOf(hex: string): string[] {
  return [1, 3, 5].map((at) => hex.slice(at, at + 2))
}

function brightnessOf(hex: string): number {
  return channelsOf(hex).reduce((sum, channel) => sum + Number.parseInt(channel, 16), 0)
}

export function schemeOf({ foreground, background }: Colours): Scheme {
  return brightnessOf(background) < brightnessOf(foreground) ? 'dark' : 'light'
}
