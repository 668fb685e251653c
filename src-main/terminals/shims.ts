import { join } from 'node:path'
import { writePrivateFile } from '../files.ts'

export function quoteForShell(text: string): string {
  return `'${text.replaceAll("'", `'\\''`)}'`
}

/** Writes a command that runs `script` on the core's own runtime, be it Node or Electron, and returns its path. */
export function writeShim(folder: string, name: string, script: string): string {
  const path = join(folder, name)
  const run = [process.execPath, script]
  writePrivateFile(path, `#!/bin/sh\nELECTRON_RUN_AS_NODE=1 exec ${run.map(quoteForShell).join(' ')} "$@"\n`, 0o700)
  if (process.platform === 'win32') {
    const quoted = run.map((part) => `"${part.replaceAll('%', '%%')}"`).join(' ')
    writePrivateFile(`${path}.cmd`, `@echo off\r\nsetlocal\r\nset ELECTRON_RUN_AS_NODE=1\r\n${quoted} %*\r\n`)
  }
  return path
}
