import { existsSync } from 'node:fs'
import { extname, join } from 'node:path'
import type { ImportReport } from '../../../src-shared/contract/operations.ts'
import { rankOf } from '../../../src-shared/names.ts'
import { writePrivateFile } from '../../system/files.ts'
import { shortHash } from '../../system/ids.ts'
import type { NameAuthority } from '../authority.ts'
import type { ConversationRecord } from '../conversations.ts'
import { usualSpelling } from '../session-ids.ts'
import type { NamesFile } from './read.ts'
import type { ImportedName } from './rows.ts'

/** What decides between two imported names. */
type Claim = Pick<ImportedName, 'text' | 'source' | 'renamedAt'> & { savedAt: number }
type Offered = ImportedName & Claim & { file: string; where: string }

/** The first of these on which two names differ decides, so the winner does not depend on which came first. */
const RULES: { lead: (one: Claim, other: Claim) => number; whyItLost: string }[] = [
  { lead: (one, other) => rankOf(one.source) - rankOf(other.source), whyItLost: 'has a higher rank' },
  { lead: (one, other) => one.renamedAt - other.renamedAt, whyItLost: 'has a later rename time' },
  { lead: (one, other) => one.savedAt - other.savedAt, whyItLost: 'is from a file that was saved later' },
  {
    lead: (one, other) => Number(one.text < other.text) - Number(one.text > other.text),
    whyItLost: 'has as good a claim, and sorts first',
  },
]

function decidingRule(one: Claim, other: Claim): (typeof RULES)[number] | undefined {
  return RULES.find(({ lead }) => lead(one, other) !== 0)
}

function compare(one: Claim, other: Claim): number {
  return decidingRule(one, other)?.lead(one, other) ?? 0
}

function claimOf({ name, renamedAt, fileSavedAt }: ConversationRecord): Claim {
  return { ...name, renamedAt, savedAt: fileSavedAt }
}

/** A name made in Callsign gives way only to a higher rank, so never when it is a person's. */
function replaces(row: Offered, known: ConversationRecord): boolean {
  return known.fromFile ? compare(row, claimOf(known)) > 0 : rankOf(row.source) > rankOf(known.name.source)
}

function whyItLost(row: Offered, best: Offered, known: ConversationRecord): string {
  if (best.text !== row.text) {
    const place = best.file === row.file ? best.where : `${best.where} of ${best.file}`
    return `The same conversation is on ${place}, whose name ${decidingRule(row, best)?.whyItLost}.`
  }
  if (known.fromFile) return `The saved name ${decidingRule(row, claimOf(known))?.whyItLost}.`
  const { source } = known.name
  return source === 'user'
    ? 'You chose the saved name, and no file replaces that.'
    : `The saved name has the rank "${source}", and the row's "${row.source}" is no higher.`
}

/** Keeps a private copy of the file as it came, once for each content. */
export function backUp(folder: string, { path, bytes }: NamesFile): string {
  const copy = join(folder, shortHash(bytes) + extname(path))
  if (!existsSync(copy)) writePrivateFile(copy, bytes)
  return copy
}

/** False if the row loses, or says nothing new. */
function takeRow(names: NameAuthority, row: Offered, known: ConversationRecord | undefined): boolean {
  const { agent, sessionId, text, source, renamedAt, savedAt } = row
  const isExplained = known && source !== 'imported' && names.awaitsAuthorOf(known, text)
  if (known && !isExplained && !replaces(row, known)) return false
  const record = known ?? names.observe(agent, { sessionId: usualSpelling(sessionId) }, '')
  const isNews = !record.fromFile || compare({ ...row, savedAt: record.fileSavedAt }, claimOf(record)) !== 0
  if (isNews) names.takeFromFile(record, { text, source }, renamedAt)
  names.noteFileTime(record.handle, savedAt)
  return isNews
}

/** With `force`, a conversation's best row becomes the person's own rename if it would lose. Call it inside a transaction. */
export function takeNames(
  names: NameAuthority,
  files: NamesFile[],
  force: boolean = false,
): Omit<ImportReport, 'backups'> {
  const rows = files.flatMap(({ path, savedAt, rows: own }) => own.map((row) => ({ file: path, savedAt, row })))
  const problems = rows.flatMap(({ file, row }) => ('problem' in row ? { file, ...row } : []))
  const offered = rows.flatMap(({ row, ...from }) => ('name' in row ? { ...row.name, ...from, where: row.where } : []))
  const find = ({ agent, sessionId }: Offered): ConversationRecord | undefined =>
    names.withSessionId(sessionId).find((record) => record.agent === agent)

  const bestRows = new Map<string, Offered>()
  const losses = new Map<Offered, { kept: string; reason: string }>()
  let taken = 0
  // Best first, so that of several rows for one conversation only the winner counts as taken.
  for (const row of offered.toSorted((one, other) => compare(other, one))) {
    const key = `${row.agent} ${usualSpelling(row.sessionId)}`
    const best = bestRows.get(key) ?? row
    bestRows.set(key, best)
    const known = find(row)
    if (takeRow(names, row, known)) taken++
    else if (!known || known.name.text === row.text) continue
    else if (force && row === best)
      taken += Number(names.offer(known.handle, { text: row.text, source: 'user' }).accepted)
    else losses.set(row, { kept: known.name.text, reason: whyItLost(row, best, known) })
  }
  const differing = offered.flatMap((row) => {
    const loss = losses.get(row)
    return loss ? { file: row.file, where: row.where, sessionId: row.sessionId, offered: row.text, ...loss } : []
  })
  return { taken, kept: offered.length - taken, unreadable: problems.length, problems, differing }
}
