import { win32 } from 'node:path'
import { CallsignError } from '../../../src-shared/errors.ts'
import { systemProgram, type Invocation, type Platform, type Variables } from '../../../src-shared/node/platform.ts'

export interface Disk {
  read(file: string): string
  /** The file that a command means, by its path or on the PATH. */
  find(command: string): string | undefined
}

/** What Windows can start. The rest of PATHEXT are documents that open in some other program. */
export const WINDOWS_PROGRAMS = '.COM;.EXE;.BAT;.CMD'

/** The last line of a shim that npm wrote: an optional interpreter, then a file near the shim. */
const NPM_SHIM = /^:find_dp0\r?$[^]*?("%_prog%" +)?"%dp0%\\([^"\r\n]+)" +%\*\s*$(?![^])/m

/** What an npm shim would run. Going round cmd.exe keeps every argument whole, and Ctrl+C from asking about a batch job. */
function behindNpmShim(shim: string, args: string[], disk: Disk): Invocation | undefined {
  const text = disk.read(shim)
  const [, interpreted, relative] = NPM_SHIM.exec(text) ?? []
  if (relative === undefined) return undefined
  const folder = win32.dirname(shim)
  const target = win32.join(folder, relative)
  if (interpreted === undefined) return /\.exe$/i.test(target) ? { file: target, args } : undefined
  if (!text.includes('SET "_prog=node"') || /^@SET /m.test(text)) return undefined
  const node = disk.find(win32.join(folder, 'node.exe')) ?? disk.find('node.exe')
  return node === undefined ? undefined : { file: node, args: [target, ...args] }
}

/** Inside quotes cmd.exe acts on nothing but `%`, and `%cd:~,%` expands to nothing, which parts a name from its `%`. */
function quoteForBatch(arg: string): string {
  if (/[\r\n]/.test(arg)) {
    throw new CallsignError('INVALID_INPUT', 'A .cmd or .bat file cannot be given an argument with a line break in it.')
  }
  if (/^[\w#$*+\-./:?@]+$/.test(arg)) return arg
  const escaped = arg.replace(/(\\*)("|$)/g, '$1$1$2$2').replaceAll('%', '%%cd:~,%')
  return `"${escaped}"`
}

/** How to start `file` so that it gets `args` as they are. Only a batch file on Windows needs help. */
export function invocationOf(platform: Platform, file: string, args: string[], env: Variables, disk: Disk): Invocation {
  if (platform !== 'win32' || !/\.(cmd|bat)$/i.test(file)) return { file, args }
  return (
    behindNpmShim(file, args, disk) ?? {
      file: systemProgram('cmd.exe', env),
      args: ['/e:ON', '/v:OFF', '/d', '/c', `"${[file, ...args].map(quoteForBatch).join(' ')}"`],
      isVerbatim: true,
    }
  )
}
