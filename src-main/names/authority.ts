import { directoryName, promptName } from '../../src-shared/automatic-names.ts'
import { CallsignError } from '../../src-shared/errors.ts'
import { KIND_LABELS, type AgentKind } from '../../src-shared/kinds.ts'
import {
  applyOffer,
  foldName,
  pendingNameWins,
  type DatedName,
  type NameOffer,
  type NameSource,
  type RenameResult,
} from '../../src-shared/names.ts'
import { newId } from '../ids.ts'
import type { Store } from '../store/store.ts'

export interface ConversationRecord extends DatedName {
  handle: string
  provider: AgentKind
  /** Absent while pending. */
  sessionId?: string
  directory?: string
  updatedAt: number
}

/** A conversation as its agent's own store describes it. */
export interface SavedConversation {
  sessionId: string
  directory?: string
  firstPrompt?: string
}

interface Row {
  handle: string
  provider: AgentKind
  session_id: string | null
  directory: string | null
  name: string
  name_source: NameSource
  name_revision: number
  renamed_at: number
  updated_at: number
}

/** The one place where a conversation's name is stored and changed. It knows nothing of panes or terminals. */
export class NameAuthority {
  readonly #store: Store

  constructor(store: Store) {
    this.#store = store
  }

  find(handle: string): ConversationRecord | undefined {
    const where = 'handle = coalesce((SELECT handle FROM merged_handles WHERE merged = ?), ?)'
    return this.#select(where, handle, handle)[0]
  }

  get(handle: string): ConversationRecord {
    const record = this.find(handle)
    if (!record) throw new CallsignError('NOT_FOUND', `There is no conversation ${handle}.`)
    return record
  }

  findSession(provider: AgentKind, sessionId: string): ConversationRecord | undefined {
    return this.#select('session_id = ? AND provider = ?', sessionId, provider)[0]
  }

  /** Of any agent. */
  withSessionId(sessionId: string): ConversationRecord[] {
    return this.#select('session_id = ?', sessionId)
  }

  /** Ignoring case. */
  withName(text: string): ConversationRecord[] {
    return this.#select('name_folded = ?', foldName(text))
  }

  createPending(provider: AgentKind, folder: string): ConversationRecord {
    const handle = newId('c')
    const { text, source } = directoryName(folder, KIND_LABELS[provider])
    const now = Date.now()
    this.#store.run(
      `INSERT INTO conversations (handle, provider, name, name_folded, name_source, name_revision, renamed_at, updated_at)
       VALUES (?, ?, ?, ?, ?, 1, ?, ?)`,
      handle,
      provider,
      text,
      foldName(text),
      source,
      now,
      now,
    )
    return this.get(handle)
  }

  /** A pending conversation with no pane cannot be reached again. A bound one is kept for good. */
  discardIfPending(handle: string): void {
    this.#store.run('DELETE FROM conversations WHERE handle = ? AND session_id IS NULL', handle)
  }

  offer(handle: string, offer: NameOffer, ifRevision?: number): RenameResult {
    const record = this.get(handle)
    const result = applyOffer(record.name, offer, ifRevision)
    if (result.name !== record.name) this.#saveName(record.handle, { name: result.name, renamedAt: Date.now() })
    return result
  }

  offerPrompt(handle: string, prompt: string): void {
    const offer = promptName(prompt)
    if (offer) this.offer(handle, offer)
  }

  /** Takes in what the agent's store says of a conversation, and creates its record at first sight. */
  observe(provider: AgentKind, saved: SavedConversation, provisionalFolder: string): ConversationRecord {
    const { handle } =
      this.findSession(provider, saved.sessionId) ?? this.createPending(provider, saved.directory ?? provisionalFolder)
    return this.#describe(handle, saved)
  }

  /** Joins a pending handle to the conversation that its agent has saved. See `pendingNameWins` for `switched`. */
  bind(pendingHandle: string, saved: SavedConversation, switched: boolean): ConversationRecord {
    const pending = this.get(pendingHandle)
    const known = this.findSession(pending.provider, saved.sessionId)
    if (!known) {
      if (saved.directory !== undefined) this.#correctDirectoryName(pending, saved.directory)
      return this.#describe(pending.handle, saved)
    }

    const record = this.#describe(known.handle, saved)
    const winner = pendingNameWins(pending, record, switched) ? pending : record
    // Past both, so that a revision read through either handle cannot match a name that it never saw.
    const revision = Math.max(pending.name.revision, record.name.revision) + 1
    this.#saveName(record.handle, { name: { ...winner.name, revision }, renamedAt: winner.renamedAt })
    this.#store.run('INSERT INTO merged_handles (merged, handle) VALUES (?, ?)', pending.handle, record.handle)
    return this.get(record.handle)
  }

  noteActivity(handle: string): void {
    this.#store.run('UPDATE conversations SET updated_at = ? WHERE handle = ?', Date.now(), handle)
  }

  /** The pane's folder was only a stand-in for the conversation's own. */
  #correctDirectoryName({ handle, provider, name, renamedAt }: ConversationRecord, directory: string): void {
    const { text } = directoryName(directory, KIND_LABELS[provider])
    if (name.source !== 'directory' || name.text === text) return
    this.#saveName(handle, { name: { ...name, text, revision: name.revision + 1 }, renamedAt })
  }

  #describe(handle: string, saved: SavedConversation): ConversationRecord {
    const record = this.get(handle)
    const directory = saved.directory ?? record.directory
    if (record.sessionId !== saved.sessionId || record.directory !== directory) {
      const sql = 'UPDATE conversations SET session_id = ?, directory = ? WHERE handle = ?'
      this.#store.run(sql, saved.sessionId, directory ?? null, handle)
    }
    if (saved.firstPrompt !== undefined) this.offerPrompt(handle, saved.firstPrompt)
    return this.get(handle)
  }

  #saveName(handle: string, { name, renamedAt }: DatedName): void {
    this.#store.run(
      `UPDATE conversations SET name = ?, name_folded = ?, name_source = ?, name_revision = ?, renamed_at = ?
       WHERE handle = ?`,
      name.text,
      foldName(name.text),
      name.source,
      name.revision,
      renamedAt,
      handle,
    )
  }

  #select(where: string, ...values: string[]): ConversationRecord[] {
    return this.#store.all<Row>(`SELECT * FROM conversations WHERE ${where}`, ...values).map((row) => ({
      handle: row.handle,
      provider: row.provider,
      sessionId: row.session_id ?? undefined,
      directory: row.directory ?? undefined,
      name: { text: row.name, source: row.name_source, revision: row.name_revision },
      renamedAt: row.renamed_at,
      updatedAt: row.updated_at,
    }))
  }
}
