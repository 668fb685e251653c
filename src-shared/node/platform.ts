import { posix, win32, type PlatformPath } from 'node:path'

/* The functions here and in src-main/system/platform are pure and take the platform, so that any machine can test all three. */

export type Platform = NodeJS.Platform

export type Variables = Record<string, string | undefined>

export function pathsOn(platform: Platform): PlatformPath {
  return platform === 'win32' ? win32 : posix
}

export interface Invocation {
  file: string
  args: string[]
  /** The arguments are a Windows command line already, and must not be quoted again. */
  isVerbatim?: boolean
}

/** Windows' own programs go by their full path, so that one of the same name in a project is never run. */
export function systemProgram(name: string, env: Variables): string {
  const root = Object.entries(env).find(([key]) => key.toUpperCase() === 'SYSTEMROOT')?.[1]
  return win32.join(root ?? 'C:\\Windows', 'System32', name)
}

export type TreeEnding = { group: number } | Invocation

/** How to end a process with all that it started. Outside Windows it leads its own group. */
export function treeEnding(platform: Platform, pid: number, env: Variables): TreeEnding {
  if (platform !== 'win32') return { group: -pid }
  return { file: systemProgram('taskkill.exe', env), args: ['/PID', String(pid), '/T', '/F'] }
}
