import { posix, win32, type PlatformPath } from 'node:path'

/* The functions in this folder are pure and take the platform, so that any machine can test all three. */

export type Platform = NodeJS.Platform

export type Variables = Record<string, string | undefined>

export function pathsOn(platform: Platform): PlatformPath {
  return platform === 'win32' ? win32 : posix
}
