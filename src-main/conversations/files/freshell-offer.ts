import { homedir } from 'node:os'
import { join } from 'node:path'
import type { ImportOffer } from '../../../src-shared/contract/operations.ts'
import type { Store } from '../../store/store.ts'
import { readNamesFile } from './read.ts'

const OFFER = 'freshell'

export function freshellFiles(): string[] {
  return ['config.json', 'session-names.json'].map((name) => join(homedir(), '.freshell', name))
}

/** Undefined once it has been answered, and while Freshell has no name to give. */
export async function freshellOffer(store: Store): Promise<ImportOffer | undefined> {
  if (store.all('SELECT 1 FROM answered_offers WHERE offer = ?', OFFER).length > 0) return undefined
  const read = await Promise.all(freshellFiles().map((path) => readNamesFile(path).catch(() => [])))
  const files = read.flat().filter(({ rows }) => rows.some((row) => 'name' in row))
  const named = files.flatMap(({ rows }) =>
    rows.flatMap((row) => ('name' in row ? `${row.name.agent}:${row.name.sessionId}` : [])),
  )
  return files.length > 0 ? { files: files.map(({ path }) => path), conversations: new Set(named).size } : undefined
}

export function noteOfferAnswered(store: Store): void {
  store.run('INSERT OR IGNORE INTO answered_offers (offer) VALUES (?)', OFFER)
}
