import { win32 } from 'node:path'
import type { Platform } from '../../../src-shared/node/platform.ts'
import type { Starter } from './installation.ts'
import { pathForShell, quoteForShell } from './shells.ts'

/** In each shim, which is how Callsign knows a file that it may replace. */
export const SHIM_MARK = 'Written by Callsign'

export interface Shim {
  name: string
  text: string
}

/** cmd.exe reads a batch file in the console's code page, so a path is given from the shim's folder, past the user's name. */
function pathForBatch(folder: string, path: string): string {
  const relative = win32.relative(folder, path)
  return `"${win32.isAbsolute(relative) ? '' : '%~dp0'}${relative.replaceAll('%', '%%')}"`
}

/** The files in `folder` that make a command of a bundle, on Node or on Electron. Windows has a second, for its own shells. */
export function shimsFor(platform: Platform, folder: string, name: string, { file, args }: Starter): Shim[] {
  const words = [pathForShell(platform, file), ...args.map(quoteForShell)].join(' ')
  const script = { name, text: `#!/bin/sh\n# ${SHIM_MARK}\nELECTRON_RUN_AS_NODE=1 exec ${words} "$@"\n` }
  if (platform !== 'win32') return [script]
  const run = [file, ...args].map((path) => pathForBatch(folder, path)).join(' ')
  const lines = ['@echo off', `rem ${SHIM_MARK}`, 'setlocal', 'set ELECTRON_RUN_AS_NODE=1', `${run} %*`]
  return [script, { name: `${name}.cmd`, text: `${lines.join('\r\n')}\r\n` }]
}
