import { join } from 'node:path'
import { writePrivateFile } from './files.ts'
import type { Starter } from './platform/installation.ts'
import { shimsFor } from './platform/shims.ts'

/** Writes a command that runs a bundle, on Node or on Electron, and returns its path. */
export function writeShim(folder: string, name: string, starter: Starter): string {
  for (const shim of shimsFor(process.platform, folder, name, starter)) {
    writePrivateFile(join(folder, shim.name), shim.text, 0o700)
  }
  return join(folder, name)
}
