import type { FlagRules } from '../flags.ts'

export const flagRules: FlagRules = {
  switches: ['--auto', '--continue', '-c', '--fork', '--mdns', '--mini', '--no-replay', '--print-logs', '--pure'],
  lists: ['--cors'],
  once: ['--continue', '-c', '--fork', '--prompt', '--session', '-s'],
  folder: [],
  wordIsFolder: true,
}
