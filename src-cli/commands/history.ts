import { Option, type Command } from 'commander'
import { resolve } from 'node:path'
import type { InputOf } from '../../src-shared/contract/operations.ts'
import { call, historyInput, type HistoryQuestion } from '../call.ts'
import { describeImport } from '../output/describe.ts'
import { describeHistory, describePreview } from '../output/history.ts'
import { define, type Print } from './define.ts'
import { wholeNumber } from './values.ts'

export function addHistoryCommands(program: Command, print: Print): void {
  define(
    program,
    'history [query...]',
    'list every conversation on this machine, or search their names and what was said',
    'callsign history --project .',
    'callsign history redirect loop',
  )
    .option('--limit <number>', 'at most this many (default: 50)', wholeNumber(1))
    .option('--offset <number>', 'after skipping this many', wholeNumber(0))
    .option('--project <folder>', 'only those in or under this folder')
    .action(async (words: string[], options: HistoryQuestion) => {
      const query = words.join(' ')
      print(await call('history', historyInput({ ...options, query })), (found) => describeHistory(found, query))
    })

  define(
    program,
    'preview <target>',
    'print what was said in a conversation: its last messages, unless told otherwise',
    'callsign preview "Login bug" --query cookie',
  )
    .option('--query <text>', 'the messages around the best match')
    .option('--from <number>', 'the messages from this place on, counting from 0', wholeNumber(0))
    .action(async (target: string, options: Omit<InputOf<'preview'>, 'target'>) =>
      print(await call('preview', { ...options, target }), describePreview),
    )

  define(
    program,
    'import <files...>',
    "take in names from Callsign's JSON or CSV, or from Freshell's files",
    'callsign import names.csv',
  )
    .option('--force', 'take the rows that would lose too, as renames of your own')
    .action(async (files: string[], { force }: { force?: boolean }) =>
      print(await call('import', { files: files.map((file) => resolve(file)), force }), describeImport),
    )

  define(program, 'export', "print every conversation's name", 'callsign export --format csv > names.csv')
    .addOption(new Option('--format <format>').choices(['json', 'csv']).default('json'))
    .action(async ({ format }: InputOf<'export'>) => {
      const { text } = await call('export', { format })
      process.stdout.write(format === 'csv' && program.opts()['json'] ? `${JSON.stringify({ text })}\n` : text)
    })
}
