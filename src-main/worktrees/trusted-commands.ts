import { createHash } from 'node:crypto'
import { readFile } from 'node:fs/promises'
import { CallsignError } from '../../src-shared/errors.ts'
import type { Store } from '../store/store.ts'
import { statIfThere } from '../system/paths.ts'

/* The commands that a repository brings with it, none of which runs until the user has agreed to it. */

/** A person is shown the whole of it before they agree. */
const MAX_BYTES = 16 * 1024

/** What a key has before the command, which can hold no NUL itself. Set-up's keys were saved with nothing there. */
const KEY_PREFIXES = { setup: '', run: 'run\0' }

type Use = keyof typeof KEY_PREFIXES

export async function commandIn(path: string): Promise<string | undefined> {
  const stats = await statIfThere(path)
  if (!stats?.isFile()) return undefined
  const text = stats.size > MAX_BYTES ? undefined : (await readFile(path, 'utf8')).replaceAll('\r\n', '\n').trim()
  // Control characters could hide a part of it from whoever is asked.
  if (text === undefined || /[^\P{Cc}\t\n]|[\u202a-\u202e\u2066-\u2069]/u.test(text)) {
    throw new CallsignError('INVALID_FILE', `${path} must be plain text of at most ${MAX_BYTES / 1024} KiB.`)
  }
  return text || undefined
}

/** Agreement is to one text, for one use, in one repository, so a command that changes is asked about again. */
function keyOf(use: Use, gitDir: string, command: string): string {
  return createHash('sha256').update(`${gitDir}\0${KEY_PREFIXES[use]}${command}`).digest('hex')
}

export function isTrustedFor(use: Use, store: Store, gitDir: string, command: string): boolean {
  return store.all('SELECT 1 FROM trusted_setups WHERE hash = ?', keyOf(use, gitDir, command)).length > 0
}

export function trustFor(use: Use, store: Store, gitDir: string, command: string): void {
  store.transact(() => store.run('INSERT OR IGNORE INTO trusted_setups VALUES (?)', keyOf(use, gitDir, command)))
}
