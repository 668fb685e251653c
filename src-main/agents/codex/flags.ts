import type { FlagRules } from '../flags.ts'

// prettier-ignore
export const flagRules: FlagRules = {
  switches: [
    '--all', '--approve-for-me', '--cloud', '--dangerously-bypass-approvals-and-sandbox',
    '--dangerously-bypass-hook-trust', '--full-auto', '--include-non-interactive', '--last', '--no-alt-screen',
    '--no-daemon', '--oss', '--search', '--strict-config', '--worktree', '--yolo',
  ],
  lists: ['--image', '-i'],
  chooses: ['--last'],
  once: ['--all', '--image', '-i', '--include-non-interactive', '--worktree'],
  folder: ['--cd', '-C'],
  wordIsFolder: false,
  repeatable: ['--add-dir', '--config', '-c', '--disable', '--enable'],
  overrules: {
    '--model': ['-m'],
    '--sandbox': ['-s', '--yolo', '--dangerously-bypass-approvals-and-sandbox', '--full-auto', '--approve-for-me'],
    '--ask-for-approval': ['-a'],
  },
  headless: [],
  // Some are hidden and each version adds more, so any word that could be one is taken for one.
  subcommand: /^(?!resume$|fork$)[a-z][a-z-]*$/,
}
