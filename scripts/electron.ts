import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import which from 'which'
import { electronBinaryIn } from '../src-cli/electron-binary.ts'
import { messageOf } from '../src-shared/errors.ts'
import { canTakeCondaElectron, takeCondaElectron } from './conda-electron.ts'
import { installPackages } from './debian.ts'
import { fetchElectron } from './fetch-electron.ts'

/* Gets the tests an Electron and a desktop to run it on, and says which they have. `--require` fails without. */

const root = join(import.meta.dirname, '..')
const electronPackage = join(root, 'node_modules', 'electron')

/** A display with a window manager, real keys, a clipboard, and a notification server on a bus. */
const DESKTOP_PROGRAMS = ['Xvfb', 'openbox', 'xdotool', 'wmctrl', 'xprop', 'xclip', 'dbus-daemon', 'dunst']
const DESKTOP_PACKAGES = ['xvfb', 'openbox', 'xdotool', 'wmctrl', 'x11-utils', 'xclip', 'dbus', 'dunst']

function missingPrograms(): string[] {
  return process.platform === 'linux' ? DESKTOP_PROGRAMS.filter((name) => !which.sync(name, { nothrow: true })) : []
}

/** The Electron that the tests drive, if they can have one. */
export function findElectron(): string | undefined {
  return missingPrograms().length === 0 ? electronBinaryIn(root) : undefined
}

function install(): void {
  if (!electronBinaryIn(root)) fetchElectron()
  if (!electronBinaryIn(root) && canTakeCondaElectron) takeCondaElectron(electronPackage)
  if (electronBinaryIn(root)) installPackages(DESKTOP_PACKAGES)
}

function report(): string {
  if (findElectron()) {
    const version = readFileSync(join(electronPackage, 'dist', 'version'), 'utf8').trim()
    return `The window's tests run in Electron ${version}.`
  }
  const cause = electronBinaryIn(root)
    ? `Electron's tests need ${missingPrograms().join(', ')} (on Debian: ${DESKTOP_PACKAGES.join(' ')})`
    : 'No Electron could be had'
  return `${cause}, so the window's tests run in Chromium, and those of the desktop app are skipped.`
}

if (import.meta.main) {
  try {
    install()
  } catch (error) {
    console.error(`Setting up Electron failed: ${messageOf(error)}`)
  }
  console.error(report())
  if (process.argv.includes('--require') && !findElectron()) process.exitCode = 1
}
