import { accessSync, constants, lstatSync, mkdirSync, readFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { dirname, join, relative } from 'node:path'
import { CallsignError } from '../../src-shared/errors.ts'
import { BUNDLES } from './bundles.ts'
import type { Environment } from './environment.ts'
import { writePrivateFile } from './files.ts'
import { INSTALLATION } from './installation.ts'
import { commandFolders, isPassingPlace } from './platform/command-folders.ts'
import { lastingStarter } from './platform/installation.ts'
import { SHIM_MARK, shimsFor } from './platform/shims.ts'
import { lookUp } from './programs.ts'

const COMMAND = 'callsign'

export interface InstalledCommand {
  folder: string
  isOnPath: boolean
  /** Another command of the same name, which comes first on the PATH. */
  hiddenBy?: string
}

function isWritable(folder: string): boolean {
  try {
    accessSync(folder, constants.W_OK)
    return true
  } catch {
    return false
  }
}

function isSomeoneElses(path: string): boolean {
  const stats = lstatSync(path, { throwIfNoEntry: false })
  return stats !== undefined && !(stats.isFile() && readFileSync(path, 'utf8').includes(SHIM_MARK))
}

/** Puts `callsign` in a folder that the user can write, so it needs no password. It replaces only a file of its own. */
export function putCommandOnPath(env: Environment): InstalledCommand {
  if (isPassingPlace(process.platform, process.execPath)) {
    throw new CallsignError('MISSING_FOLDER', 'Move Callsign to the Applications folder first, and open it from there.')
  }
  const { onPath, fallback } = commandFolders(process.platform, homedir(), env)
  const folder = onPath.find((one) => one === fallback || isWritable(one)) ?? fallback
  const shims = shimsFor(process.platform, folder, COMMAND, lastingStarter(INSTALLATION, process.execPath, BUNDLES.cli))
  const taken = shims.map(({ name }) => join(folder, name)).find(isSomeoneElses)
  if (taken !== undefined) {
    throw new CallsignError(
      'INVALID_FILE',
      `${taken} is there already, and this app did not write it. Remove it first.`,
    )
  }
  mkdirSync(folder, { recursive: true })
  for (const { name, text } of shims) writePrivateFile(join(folder, name), text, 0o755)

  const found = lookUp(COMMAND, env)
  const hiddenBy = found !== undefined && relative(dirname(found), folder) !== '' ? found : undefined
  return { folder, isOnPath: onPath.includes(folder), hiddenBy }
}
