import { join } from 'node:path'
import { writePrivateFile } from './files.ts'
import { shimsFor } from './platform/shims.ts'

/** Writes a command that runs `script` on the core's own runtime, be it Node or Electron, and returns its path. */
export function writeShim(folder: string, name: string, script: string): string {
  for (const shim of shimsFor(process.platform, folder, name, { file: process.execPath, args: [script] })) {
    writePrivateFile(join(folder, shim.name), shim.text, 0o700)
  }
  return join(folder, name)
}
