import type { FlagRules } from '../flags.ts'

export const flagRules: FlagRules = {
  switches: ['--auto', '--continue', '-c', '--fork', '--mdns', '--mini', '--no-replay', '--print-logs', '--pure'],
  lists: ['--cors'],
  chooses: ['--continue', '-c', '--session', '-s'],
  once: ['--fork', '--prompt'],
  folder: [],
  wordIsFolder: true,
  repeatable: ['--cors'],
  overrules: { '--model': ['-m'] },
  headless: ['--get-yargs-completions'],
  subcommand:
    /^(acp|agent|attach|auth|completion|console|db|debug|export|generate|github|import|mcp|models|plug|plugin|pr|providers|run|serve|session|stats|uninstall|upgrade|web)$/,
}
