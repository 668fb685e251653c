import { CallsignError } from './errors.ts'

/** Lowest rank first. */
export const NAME_SOURCES = ['directory', 'prompt', 'agent', 'generated', 'imported', 'user'] as const
export type NameSource = (typeof NAME_SOURCES)[number]

export interface NameOffer {
  text: string
  source: NameSource
}

export type SyncState = 'pending' | 'synced' | 'unsynced' | 'unsupported'

export interface Name extends NameOffer {
  revision: number
  /** Whether the agent has this name too. Only a name that is written back has a state. */
  sync?: SyncState
  syncReason?: string
}

export interface RenameResult {
  accepted: boolean
  /** The name that won, which need not be the one submitted. */
  name: Name
}

export const MAX_NAME_LENGTH = 200

export function rankOf(source: NameSource): number {
  return NAME_SOURCES.indexOf(source)
}

/** Whether a person chose this name, here or in another tool. */
export function isChosen(source: NameSource): boolean {
  return rankOf(source) >= rankOf('imported')
}

export function isWrittenBack(source: NameSource): boolean {
  return source === 'user' || source === 'generated'
}

/** Why `text`, once trimmed, cannot be a name; undefined when it can. */
export function nameProblem(text: string): string | undefined {
  const trimmed = text.trim()
  if (trimmed === '') return 'A name cannot be empty.'
  if (!trimmed.isWellFormed()) return 'A name must be valid Unicode text.'
  if (/[\p{Cc}\p{Zl}\p{Zp}]/u.test(trimmed)) return 'A name cannot hold line breaks, tabs or other control characters.'
  const length = Array.from(trimmed).length
  if (length > MAX_NAME_LENGTH) return `A name has at most ${MAX_NAME_LENGTH} characters, and this one has ${length}.`
  return undefined
}

export function parseName(text: string): string {
  const problem = nameProblem(text)
  if (problem) throw new CallsignError('INVALID_NAME', problem)
  return text.trim()
}

/** The form in which two names are compared when case is ignored. */
export function foldName(text: string): string {
  return text.normalize('NFC').toUpperCase().toLowerCase()
}

/** The rank ladder. Returns `current` itself when nothing changes, so a caller can skip the write. */
export function applyOffer(current: Name, offer: NameOffer, ifRevision?: number): RenameResult {
  if (ifRevision !== undefined && ifRevision !== current.revision) {
    throw new CallsignError(
      'CONFLICT',
      `The name is now "${current.text}", at revision ${current.revision}, not ${ifRevision}. Rename again to replace it.`,
      { name: current },
    )
  }
  if (offer.text === current.text && offer.source === current.source) return { accepted: true, name: current }
  if (offer.source !== 'user' && rankOf(offer.source) <= rankOf(current.source)) {
    return { accepted: false, name: current }
  }
  return { accepted: true, name: { text: offer.text, source: offer.source, revision: current.revision + 1 } }
}

export interface DatedName {
  name: Name
  renamedAt: number
}

/** Whether a pending handle's name replaces that of the conversation it binds to: rank decides, then the later rename. */
export function pendingNameWins(pending: DatedName, saved: DatedName): boolean {
  const lead = rankOf(pending.name.source) - rankOf(saved.name.source)
  return lead > 0 || (lead === 0 && pending.name.source === 'user' && pending.renamedAt > saved.renamedAt)
}
