import { z } from 'zod'
import { OWN_SOURCES, readRow, type Row, type SourceWords } from './rows.ts'

export const OWN_FORMAT = { format: 'callsign-names', version: 1 } as const

/** Automation can set Freshell's `user`, so it is no proof that a person chose the name. */
const FRESHELL_CONFIG_SOURCES: SourceWords = new Map([
  ['user', 'imported'],
  ['legacy', 'imported'],
  ['ai', 'generated'],
  ['first-message', 'prompt'],
  ['dir', 'directory'],
])

const FRESHELL_NAME_SOURCES: SourceWords = new Map([
  ['manual', 'user'],
  ['legacy_protected', 'imported'],
  ['freshell_ai', 'generated'],
  ['provider_ai', 'agent'],
  ['first_message', 'prompt'],
  ['directory', 'directory'],
])

const anyObject = z.record(z.string(), z.unknown())
const fieldsOf = (value: unknown): Record<string, unknown> => anyObject.safeParse(value).data ?? {}

function requireVersion1(version: unknown): void {
  if (version !== 1)
    throw new Error(`it is in version ${JSON.stringify(version)} of its format, and Callsign reads version 1`)
}

/** Callsign's own export, Freshell's `session-names.json` or Freshell's `config.json`. */
export function readJsonRows(json: unknown): Row[] {
  const { format, version, names, records, sessionOverrides } = fieldsOf(json)
  if (format === OWN_FORMAT.format && Array.isArray(names)) {
    requireVersion1(version)
    return names.map((entry, index) => readRow(`entry ${index + 1}`, fieldsOf(entry), OWN_SOURCES))
  }
  if (anyObject.safeParse(records).success) {
    requireVersion1(version)
    return Object.entries(fieldsOf(records)).map(([where, record]) => {
      const ref = fieldsOf(fieldsOf(record)['ref'])
      if (ref['kind'] !== 'session') return { where, problem: 'It does not name a saved conversation.' }
      return readRow(
        where,
        { ...fieldsOf(record), provider: ref['provider'], sessionId: ref['sessionId'] },
        FRESHELL_NAME_SOURCES,
      )
    })
  }
  if (anyObject.safeParse(sessionOverrides).success) {
    return Object.entries(fieldsOf(sessionOverrides)).flatMap(([key, override]) => {
      const { titleOverride: name, titleSource: source } = fieldsOf(override)
      // An override can be of something else, such as the archived flag.
      if (anyObject.safeParse(override).success && (name === undefined || name === null)) return []
      // The id is opaque, and may hold colons of its own.
      const [, provider = key, sessionId] = /^([^:]*):(.*)$/s.exec(key) ?? []
      return readRow(key, { provider, sessionId, name, source }, FRESHELL_CONFIG_SOURCES)
    })
  }
  throw new Error("it is JSON, but neither Callsign's export nor Freshell's config.json or session-names.json")
}
