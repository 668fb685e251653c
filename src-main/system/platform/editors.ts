import { pathsOn, type Platform, type Variables } from '../../../src-shared/node/platform.ts'

/** `file` is absolute, so no editor takes it for a flag or a command. */
export interface FilePlace {
  file: string
  line?: number
  column?: number
}

interface KnownEditor {
  names: RegExp
  /** `either` has a window unless it is told not to, or there is no display. */
  runsIn: 'window' | 'terminal' | 'either'
  argsAt(file: string, line: number, column: number): string[]
}

const afterColons: KnownEditor['argsAt'] = (file, line, column) => [`${file}:${line}:${column}`]
const plusLine: KnownEditor['argsAt'] = (file, line) => [`+${line}`, file]
const plusBoth: KnownEditor['argsAt'] = (file, line, column) => [`+${line}:${column}`, file]
const vimCursor: KnownEditor['argsAt'] = (file, line, column) => [
  column === 1 ? `+${line}` : `+call cursor(${line},${column})`,
  file,
]
const namedFlags: KnownEditor['argsAt'] = (file, line, column) => ['--line', `${line}`, '--column', `${column}`, file]

const KNOWN: KnownEditor[] = [
  {
    names: /^(code|code-insiders|code-oss|codium|vscodium|cursor|windsurf)$/,
    runsIn: 'window',
    argsAt: (...place) => ['--goto', ...afterColons(...place)],
  },
  { names: /^(zed|zeditor|subl|sublime_text)$/, runsIn: 'window', argsAt: afterColons },
  {
    names: /^(idea|webstorm|pycharm|phpstorm|goland|clion|rider|rubymine|rustrover|studio|kate|kwrite)(64)?$/,
    runsIn: 'window',
    argsAt: namedFlags,
  },
  { names: /^(mate|xed)$/, runsIn: 'window', argsAt: (file, line) => ['--line', `${line}`, file] },
  { names: /^(bbedit|gedit|gnome-text-editor|geany)$/, runsIn: 'window', argsAt: plusLine },
  { names: /^(gvim|mvim)$/, runsIn: 'window', argsAt: vimCursor },
  { names: /^notepad\+\+$/, runsIn: 'window', argsAt: (file, line, column) => [`-n${line}`, `-c${column}`, file] },
  { names: /^(notepad|open|xdg-open)$/, runsIn: 'window', argsAt: (file) => [file] },
  { names: /^emacs(client)?$/, runsIn: 'either', argsAt: plusBoth },
  { names: /^n?vim(\.(basic|nox|gtk3))?$/, runsIn: 'terminal', argsAt: vimCursor },
  { names: /^(vi|vim\.tiny|nvi|joe|pico|mg|ne|mcedit)$/, runsIn: 'terminal', argsAt: plusLine },
  { names: /^nano$/, runsIn: 'terminal', argsAt: (file, line, column) => [`+${line},${column}`, file] },
  { names: /^(micro|kak)$/, runsIn: 'terminal', argsAt: plusBoth },
  { names: /^(hx|helix)$/, runsIn: 'terminal', argsAt: afterColons },
]

const NO_WINDOW_FLAGS = ['-nw', '-t', '--tty', '--no-window-system']
const PLACEHOLDER = /\{(file|line|column)\}/g

const WITH_WINDOWS = ['code', 'cursor', 'zed', 'zeditor', 'windsurf', 'codium', 'subl']
/** Their commands are on the PATH only for those who have asked for that. */
const MAC_APPS = [
  '/Applications/Visual Studio Code.app/Contents/Resources/app/bin/code',
  '/Applications/Cursor.app/Contents/Resources/app/bin/cursor',
  '/Applications/Sublime Text.app/Contents/SharedSupport/bin/subl',
]
const IN_TERMINALS = ['nvim', 'hx', 'micro', 'vim', 'nano', 'vi']

function hasDisplay(platform: Platform, env: Variables): boolean {
  return platform === 'darwin' || platform === 'win32' || Boolean(env['DISPLAY'] || env['WAYLAND_DISPLAY'])
}

/** What to look for when the user has named none, the likeliest first. */
export function usualEditors(platform: Platform, env: Variables): string[] {
  return [
    ...(hasDisplay(platform, env) ? WITH_WINDOWS : []),
    ...(platform === 'darwin' ? MAC_APPS : []),
    ...IN_TERMINALS,
    ...(platform === 'win32' ? ['notepad'] : []),
  ]
}

/**
 * `paths` are the program as it was found, and where that leads, since Debian's `editor` is a link. One that is not
 * known gets only the file, and a terminal, in which a program of either kind works.
 */
export function editorCall(
  platform: Platform,
  env: Variables,
  { paths, args }: { paths: string[]; args: string[] },
  { file, line, column = 1 }: FilePlace,
): { args: string[]; hasWindow: boolean } {
  const names = paths.map((path) => pathsOn(platform).basename(path.toLowerCase()))
  const [known] = names.flatMap((name) =>
    KNOWN.filter((one) => one.names.test(name.replace(/\.(exe|cmd|bat|sh)$/, ''))),
  )
  const mayHaveWindow = hasDisplay(platform, env) && !args.some((arg) => NO_WINDOW_FLAGS.includes(arg))
  const hasWindow = known?.runsIn === 'window' || (known?.runsIn === 'either' && mayHaveWindow)

  const values: Record<string, string> = { file, line: `${line ?? 1}`, column: `${column}` }
  const filled = args.map((arg) => arg.replace(PLACEHOLDER, (_whole, name: string) => values[name] ?? ''))
  if (args.some((arg) => arg.includes('{file}'))) return { args: filled, hasWindow }
  return { args: [...filled, ...(known && line !== undefined ? known.argsAt(file, line, column) : [file])], hasWindow }
}
