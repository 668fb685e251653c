import { pathsOn, type Platform, type Variables } from '../../../src-shared/node/platform.ts'

export interface Running {
  execPath: string
  /** The folder of Callsign's package.json. */
  packageRoot: string
  env: Variables
}

export type Installation =
  /** A checkout or an npm package, on Node or on the checkout's Electron. */
  | { kind: 'package' }
  | { kind: 'app' }
  /** Its files are there only while a process that was started from `file` runs. */
  | { kind: 'appimage'; file: string; mount: string }

/** A program, and the arguments with which it runs one of Callsign's bundles as Node would. */
export interface Starter {
  file: string
  args: string[]
}

/** What an AppImage's own launcher puts its folders into. */
const APPIMAGE_LISTS = ['PATH', 'LD_LIBRARY_PATH', 'XDG_DATA_DIRS', 'GSETTINGS_SCHEMA_DIR']
const APPIMAGE_OWN = ['APPIMAGE', 'APPDIR', 'ARGV0', 'OWD']

/** By where the files lie, which holds when Electron runs as Node and has no `app` to ask. */
export function installationOf(platform: Platform, { execPath, packageRoot, env }: Running): Installation {
  const paths = pathsOn(platform)
  const folder = paths.dirname(execPath)
  const resources = platform === 'darwin' ? '../Resources' : 'resources'
  if (paths.join(folder, resources, 'app') !== packageRoot) return { kind: 'package' }
  const { APPIMAGE: file, APPDIR: mount } = env
  // A terminal that is itself an AppImage hands its own down.
  return file && mount === folder ? { kind: 'appimage', file, mount } : { kind: 'app' }
}

/** How a process that may outlive this one runs a bundle. It needs ELECTRON_RUN_AS_NODE. */
export function lastingStarter(installation: Installation, execPath: string, bundle: string): Starter {
  if (installation.kind !== 'appimage') return { file: execPath, args: [bundle] }
  const inside = JSON.stringify(bundle.slice(installation.mount.length))
  // The launcher puts --no-sandbox first, where Node refuses it, unless it is among the arguments. It stands for the script.
  return { file: installation.file, args: ['-e', `import(process.env.APPDIR + ${inside})`, '--', '--no-sandbox'] }
}

/** An AppImage's libraries would be loaded by the user's own programs, in place of the system's. */
export function withoutAppImage<Env extends Variables>(env: Env): Env {
  const { APPIMAGE: file, APPDIR: mount } = env
  if (!file || !mount) return env
  const cleaned = APPIMAGE_LISTS.map((key) => {
    const kept = env[key]?.split(':').filter((entry) => entry !== '' && !`${entry}/`.startsWith(`${mount}/`))
    return [key, kept?.join(':') || undefined]
  })
  return { ...env, ...Object.fromEntries([...cleaned, ...APPIMAGE_OWN.map((key) => [key, undefined])]) }
}
