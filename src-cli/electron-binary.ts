import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'

/** A checkout's own Electron. It is found by hand, because importing `electron` under Node starts a download. */
export function electronBinaryIn(checkout: string): string | undefined {
  const folder = join(checkout, 'node_modules', 'electron')
  const pointer = join(folder, 'path.txt')
  const binary = existsSync(pointer) ? join(folder, 'dist', readFileSync(pointer, 'utf8').trim()) : ''
  return existsSync(binary) ? binary : undefined
}
