import { CallsignError } from '../../src-shared/errors.ts'
import type { Name } from '../../src-shared/names.ts'
import type { Store } from '../store/store.ts'
import { isFolder } from '../system/files.ts'
import type { PaneContent } from './content.ts'
import type { PaneProgress } from './pane-progress.ts'

export interface PaneRecord {
  id: string
  content: PaneContent
  cwd: string
  /** Where a shell has gone since. */
  lastCwd?: string
  /** The user has said that this folder is now at `cwd`. The agent's record says so only after its next turn. */
  movedFrom?: string
  /** The conversation of its agent. */
  handle?: string
  label?: Name
  /** See `Pane.startedBy`. */
  startedBy?: string
  /** Of a program that has ended. */
  exitCode?: number
  progress?: PaneProgress
}

interface Row {
  id: string
  content: string
  cwd: string
  last_cwd: string | null
  moved_from: string | null
  handle: string | null
  label: string | null
  started_by: string | null
  exit_code: number | null
  progress: string
}

/** The folder of the pane's conversation, given the one in the agent's record. */
export function followMove({ cwd, movedFrom }: PaneRecord, recorded: string | undefined): string | undefined {
  return recorded !== undefined && recorded === movedFrom ? cwd : recorded
}

/** A shell that had wandered into a folder that has since gone returns where it was opened. */
export function folderToStartIn(pane: PaneRecord, recorded: string | undefined): string {
  const { cwd, lastCwd } = pane
  return followMove(pane, recorded) ?? (lastCwd !== undefined && isFolder(lastCwd) ? lastCwd : cwd)
}

export class PaneTable {
  readonly #store: Store

  constructor(store: Store) {
    this.#store = store
  }

  all(): PaneRecord[] {
    return this.#select('1')
  }

  find(id: string): PaneRecord | undefined {
    return this.#select('id = ?', id)[0]
  }

  get(id: string): PaneRecord {
    const pane = this.find(id)
    if (!pane) throw new CallsignError('NOT_FOUND', `The pane ${id} has been closed.`)
    return pane
  }

  holding(handle: string): PaneRecord | undefined {
    return this.#select('handle = ?', handle)[0]
  }

  insert(pane: PaneRecord): void {
    const { id, content, cwd, lastCwd, handle, label, startedBy, exitCode, progress } = pane
    const sql = 'INSERT INTO panes (id, content, cwd, last_cwd, handle, started_by) VALUES (?, ?, ?, ?, ?, ?)'
    this.#store.run(sql, id, JSON.stringify(content), cwd, lastCwd ?? null, handle ?? null, startedBy ?? null)
    if (label) this.setLabel(id, label)
    this.setExitCode(id, exitCode)
    if (progress) this.setProgress(id, progress)
  }

  delete(id: string): void {
    this.#store.run('DELETE FROM panes WHERE id = ?', id)
  }

  setHandle(id: string, handle: string | undefined): void {
    this.#set(id, 'handle', handle ?? null)
  }

  setContent(id: string, content: PaneContent): void {
    this.#set(id, 'content', JSON.stringify(content))
  }

  setLastCwd(id: string, folder: string): void {
    this.#set(id, 'last_cwd', folder)
  }

  setMoved(id: string, from: string, to: string): void {
    this.#set(id, 'moved_from', from)
    this.#set(id, 'cwd', to)
    this.#set(id, 'last_cwd', null)
  }

  setLabel(id: string, label: Name | undefined): void {
    this.#set(id, 'label', label ? JSON.stringify(label) : null)
  }

  setExitCode(id: string, exitCode: number | undefined): void {
    this.#set(id, 'exit_code', exitCode ?? null)
  }

  setProgress(id: string, progress: PaneProgress): void {
    this.#set(id, 'progress', JSON.stringify(progress))
  }

  #set(id: string, column: keyof Row, value: string | number | null): void {
    this.#store.run(`UPDATE panes SET ${column} = ? WHERE id = ? AND ${column} IS NOT ?`, value, id, value)
  }

  #select(where: string, ...values: string[]): PaneRecord[] {
    return this.#store.all<Row>(`SELECT * FROM panes WHERE ${where}`, ...values).map((row) => ({
      id: row.id,
      content: JSON.parse(row.content) as PaneContent,
      cwd: row.cwd,
      lastCwd: row.last_cwd ?? undefined,
      movedFrom: row.moved_from ?? undefined,
      handle: row.handle ?? undefined,
      label: row.label === null ? undefined : (JSON.parse(row.label) as Name),
      startedBy: row.started_by ?? undefined,
      exitCode: row.exit_code ?? undefined,
      progress: JSON.parse(row.progress) as PaneProgress,
    }))
  }
}
