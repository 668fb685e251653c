import type { ITheme } from '@xterm/xterm'

export const FONT_SIZE = 13
export const FONT_FAMILY = '"JetBrains Mono", Menlo, Consolas, "DejaVu Sans Mono", "Terminal Symbols", monospace'

export const darkScheme: MediaQueryList = matchMedia('(prefers-color-scheme: dark)')

// prettier-ignore
const DARK: ITheme = {
  black: '#282b33', red: '#f2777a', green: '#85c98b', yellow: '#e6c07b',
  blue: '#7fa8f7', magenta: '#c99bf0', cyan: '#6cc7d1', white: '#c9ccd4',
  brightBlack: '#7b8190', brightRed: '#ff9497', brightGreen: '#a2e0a7', brightYellow: '#f5d698',
  brightBlue: '#a0c0ff', brightMagenta: '#ddb8ff', brightCyan: '#8fe0e9', brightWhite: '#f4f5f7',
  selectionBackground: '#7fa8f748',
}

// prettier-ignore
const LIGHT: ITheme = {
  black: '#24262b', red: '#c4323a', green: '#23793a', yellow: '#8d6200',
  blue: '#2f58cf', magenta: '#8a3fc4', cyan: '#14747f', white: '#a9adb5',
  brightBlack: '#6b707b', brightRed: '#d9444c', brightGreen: '#2c8f47', brightYellow: '#a87400',
  brightBlue: '#3f6ce8', brightMagenta: '#a054dc', brightCyan: '#1b8a97', brightWhite: '#d9dbdf',
  selectionBackground: '#3d63dd33',
}

export function terminalTheme(): ITheme & { foreground: string; background: string } {
  const style = getComputedStyle(document.documentElement)
  const background = style.getPropertyValue('--surface').trim()
  const foreground = style.getPropertyValue('--text').trim()
  return {
    ...(darkScheme.matches ? DARK : LIGHT),
    background,
    foreground,
    cursor: foreground,
    cursorAccent: background,
  }
}

export async function loadTerminalFont(): Promise<void> {
  const styles = ['', 'bold', 'italic', 'italic bold']
  await Promise.allSettled(styles.map((style) => document.fonts.load(`${style} ${FONT_SIZE}px ${FONT_FAMILY}`, 'a⏵')))
}
