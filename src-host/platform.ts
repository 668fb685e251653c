import type { Platform } from '../src-shared/node/platform.ts'
import type { Snapshot } from '../src-shared/protocol.ts'

/** xterm reflows lines only from this build of Windows on. node-pty's own ConPTY is newer, whatever the system is. */
const REFLOWING_BUILD = 21376

export function windowsPtyOf(platform: Platform): Pick<Snapshot, 'windowsPty'> {
  return platform === 'win32' ? { windowsPty: { backend: 'conpty', buildNumber: REFLOWING_BUILD } } : {}
}

/** How long a line the kernel can edit, and how to ask whether it is doing so. Windows has no such mode. */
export function lineEditingOn(
  platform: Platform,
  device: string,
): { maxLineBytes: number; sttyArgs: string[] } | undefined {
  if (platform === 'win32') return undefined
  return platform === 'linux'
    ? { maxLineBytes: 4095, sttyArgs: ['-F', device, '-a'] }
    : { maxLineBytes: 1023, sttyArgs: ['-f', device, '-a'] }
}
