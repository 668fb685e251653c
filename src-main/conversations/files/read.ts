import { readFile, stat } from 'node:fs/promises'
import { basename } from 'node:path'
import type { InputOf } from '../../../src-shared/contract/operations.ts'
import { CallsignError, messageOf } from '../../../src-shared/errors.ts'
import { isMissing } from '../../system/files.ts'
import { readCsvRows } from './csv.ts'
import { readJsonRows } from './json-formats.ts'
import type { Row } from './rows.ts'

/** Room for about 300,000 names. */
const MAX_FILE_MIB = 64

export interface NamesFile {
  path: string
  bytes: Buffer
  savedAt: number
  rows: Row[]
}

/** A legacy encoding cannot be told from its bytes, and a guess would garble names for good. */
function decode(bytes: Buffer): string {
  const encoding = { fffe: 'utf-16le', feff: 'utf-16be' }[bytes.toString('hex', 0, 2)] ?? 'utf-8'
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes)
  } catch {
    throw new Error('it is not UTF-8 text. In a spreadsheet, save it as "CSV UTF-8"')
  }
}

export function parseNames(bytes: Buffer): Row[] {
  const text = decode(bytes)
  if (text.trim() === '') throw new Error('it is empty')
  return /^\s*(\{|\[\s*[{\]])/.test(text) ? readJsonRows(JSON.parse(text)) : readCsvRows(text)
}

/** A path, or a file that a window has sent. */
type NamesSource = string | NonNullable<InputOf<'import'>['uploads']>[number]

async function contentOf(source: NamesSource): Promise<{ bytes: Buffer; savedAt: number }> {
  if (typeof source !== 'string') return { bytes: Buffer.from(source.base64, 'base64'), savedAt: source.savedAt }
  const stats = await stat(source)
  if (!stats.isFile()) throw new Error('it is not a file')
  if (stats.size > MAX_FILE_MIB * 1024 * 1024) throw new Error(`it is larger than ${MAX_FILE_MIB} MiB`)
  return { bytes: await readFile(source), savedAt: stats.mtimeMs }
}

/** Tells the format by the content. A file that cannot be read as a whole is refused as a whole. */
export async function readNamesFile(source: NamesSource): Promise<NamesFile> {
  const path = typeof source === 'string' ? source : basename(source.name)
  try {
    const { bytes, savedAt } = await contentOf(source)
    return { path, bytes, savedAt: Math.floor(Math.min(savedAt, Date.now())), rows: parseNames(bytes) }
  } catch (error) {
    const cause = isMissing(error)
      ? 'it does not exist'
      : error instanceof SyntaxError
        ? `it is not valid JSON (${error.message})`
        : messageOf(error)
    throw new CallsignError('INVALID_FILE', `Cannot import ${path}: ${cause}. Nothing changed.`)
  }
}
