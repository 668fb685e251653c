import { existsSync } from 'node:fs'
import { extname, join } from 'node:path'
import { rankOf } from '../../../src-shared/names.ts'
import type { ImportReport } from '../../../src-shared/operations.ts'
import { writePrivateFile } from '../../files.ts'
import { shortHash } from '../../ids.ts'
import type { NameAuthority } from '../authority.ts'
import type { ConversationRecord } from '../conversations.ts'
import type { NamesFile } from './read.ts'
import type { ImportedName } from './rows.ts'

/** A total order, so that the winner does not depend on which file, or which row, came first. */
function compare(one: Omit<ImportedName, 'provider' | 'sessionId'>, other: typeof one): number {
  const byText = one.text === other.text ? 0 : one.text < other.text ? 1 : -1
  return rankOf(one.source) - rankOf(other.source) || one.renamedAt - other.renamedAt || byText
}

/** A name made in Callsign gives way only to a higher rank, so never when it is a person's. */
function replaces(imported: ImportedName, { name, renamedAt, fromFile }: ConversationRecord): boolean {
  return fromFile ? compare(imported, { ...name, renamedAt }) > 0 : rankOf(imported.source) > rankOf(name.source)
}

/** Keeps a private copy of the file as it came, once for each content. */
export function backUp(folder: string, { path, bytes }: NamesFile): string {
  const copy = join(folder, shortHash(bytes) + extname(path))
  if (!existsSync(copy)) writePrivateFile(copy, bytes)
  return copy
}

/** Call this inside a transaction. */
export function takeNames(names: NameAuthority, files: NamesFile[]): Omit<ImportReport, 'backups'> {
  const rows = files.flatMap((file) => file.rows)
  const problems = rows.filter((row) => 'problem' in row)
  // Best first, so that of several rows for one conversation only the winner counts as taken.
  const offered = rows.flatMap((row) => ('name' in row ? row.name : [])).sort((one, other) => compare(other, one))
  let taken = 0
  for (const imported of offered) {
    const { provider, sessionId, text, source, renamedAt } = imported
    const known = names.findSession(provider, sessionId)
    const isExplained = known && source !== 'imported' && names.awaitsAuthorOf(known, text)
    if (known && !isExplained && !replaces(imported, known)) continue
    names.takeFromFile(known ?? names.observe(provider, { sessionId }, ''), { text, source }, renamedAt)
    taken++
  }
  return { taken, kept: offered.length - taken, unreadable: problems.length, problems }
}
