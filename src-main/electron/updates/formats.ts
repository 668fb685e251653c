import { app, autoUpdater as squirrel } from 'electron'
import type { AppUpdater } from 'electron-updater'
import { execFile } from 'node:child_process'
import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { copyFile, rename, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { INSTALLATION } from '../../system/installation.ts'
import { exitTo, THIS_APP } from '../successor.ts'
import type * as Library from './library.ts'

/** How one kind of installation is updated. */
export interface Format {
  updater(library: typeof Library): AppUpdater
  /** What can be done while the app runs, and so can still tell of a failure. */
  install?(downloaded: string): Promise<void>
  /** Once the core has stopped: ends this app, and has the new one start. */
  exit(updater: AppUpdater): void
}

/** The library deletes the old file first, and may give the new one another name, which strands the installed command. */
function appImage(file: string): Format {
  return {
    updater: ({ AppImageUpdater }) => new AppImageUpdater(),
    async install(downloaded) {
      const beside = `${file}.new`
      try {
        await copyFile(downloaded, beside)
        await rename(beside, file)
      } finally {
        await rm(beside, { force: true })
      }
    },
    exit: () => exitTo(THIS_APP),
  }
}

/** The library would hold the core's thread for as long as the password is asked for. */
const DEB: Format = {
  updater: ({ DebUpdater }) => new DebUpdater(),
  async install(downloaded) {
    const args = ['--disable-internal-agent', 'apt-get', 'install', '--yes', downloaded]
    await promisify(execFile)('pkexec', args).catch((cause: unknown) => {
      throw new Error(`To install it yourself, run \`sudo apt install "${downloaded}"\`.`, { cause })
    })
  },
  exit: () => exitTo(THIS_APP),
}

const MAC: Format = {
  updater: ({ MacUpdater }) => new MacUpdater(),
  /** Squirrel takes the download from the library, and checks its signature. */
  async install() {
    const staged = once(squirrel, 'update-downloaded')
    squirrel.checkForUpdates()
    await staged
  },
  exit: () => squirrel.quitAndInstall(),
}

/** The installer ends whatever runs from the app's folder, so it starts last. */
const NSIS: Format = {
  updater: ({ NsisUpdater }) => new NsisUpdater(),
  exit: (updater) => updater.quitAndInstall(true, true),
}

/** Undefined when this app cannot be updated. The builder writes `app-update.yml` only if it is given a repository. */
export function ownFormat(): Format | undefined {
  const has = (file: string): boolean => existsSync(join(process.resourcesPath, file))
  if (!app.isPackaged || !has('app-update.yml')) return undefined
  if (process.platform === 'darwin') return MAC
  if (process.platform === 'win32') return NSIS
  // Not by APPIMAGE alone, as the library goes: that may be the file of the terminal which started this app.
  if (INSTALLATION.kind === 'appimage') return appImage(INSTALLATION.file)
  return has('package-type') ? DEB : undefined
}
