import { CallsignError } from '../../src-shared/errors.ts'
import type { PaneKind } from '../../src-shared/kinds.ts'
import type { Name } from '../../src-shared/names.ts'
import type { AgentSetup } from '../conversations/conversations.ts'
import type { Store } from '../store/store.ts'
import type { PaneProgress } from './pane-progress.ts'

export interface PaneRecord {
  id: string
  kind: PaneKind
  cwd: string
  /** Where a shell has gone since. */
  lastCwd?: string
  /** The user has said that this folder is now at `cwd`. The agent's record says so only after its next turn. */
  movedFrom?: string
  /** An agent's arguments as the user gave them; for a plain pane, the program to run instead of a shell. */
  args: string[]
  env: AgentSetup['env']
  /** The conversation of an agent pane. */
  handle?: string
  /** The agent was typed into a shell, which the pane is again once the agent ends. */
  inShell?: true
  label?: Name
  /** See `Pane.startedBy`. */
  startedBy?: string
  /** Of a program that has ended. */
  exitCode?: number
  progress?: PaneProgress
}

/** A shell that an agent was typed into stays a shell here. It has that agent's handle, arguments and config. */
interface Row {
  id: string
  kind: PaneKind
  provider: PaneKind | null
  cwd: string
  last_cwd: string | null
  moved_from: string | null
  args: string
  env: string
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
    const { id, kind, cwd, lastCwd, args, env, handle, inShell, label, startedBy, exitCode, progress } = pane
    const sql =
      'INSERT INTO panes (id, kind, cwd, last_cwd, args, env, handle, started_by) VALUES (?, ?, ?, ?, ?, ?, ?, ?)'
    this.#store.run(
      sql,
      id,
      inShell ? 'shell' : kind,
      cwd,
      lastCwd ?? null,
      JSON.stringify(args),
      JSON.stringify(env),
      handle ?? null,
      startedBy ?? null,
    )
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

  setArgs(id: string, args: string[]): void {
    this.#set(id, 'args', JSON.stringify(args))
  }

  setLastCwd(id: string, folder: string): void {
    this.#set(id, 'last_cwd', folder)
  }

  setMoved(id: string, from: string, to: string): void {
    this.#set(id, 'moved_from', from)
    this.#set(id, 'cwd', to)
    this.#set(id, 'last_cwd', null)
  }

  setEnv(id: string, env: PaneRecord['env']): void {
    this.#set(id, 'env', JSON.stringify(env))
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
    const provider = '(SELECT provider FROM conversations WHERE handle = panes.handle) AS provider'
    return this.#store.all<Row>(`SELECT *, ${provider} FROM panes WHERE ${where}`, ...values).map((row) => ({
      id: row.id,
      kind: row.provider ?? row.kind,
      inShell: (row.kind === 'shell' && row.handle !== null) || undefined,
      cwd: row.cwd,
      lastCwd: row.last_cwd ?? undefined,
      movedFrom: row.moved_from ?? undefined,
      args: JSON.parse(row.args) as string[],
      env: JSON.parse(row.env) as PaneRecord['env'],
      handle: row.handle ?? undefined,
      label: row.label === null ? undefined : (JSON.parse(row.label) as Name),
      startedBy: row.started_by ?? undefined,
      exitCode: row.exit_code ?? undefined,
      progress: JSON.parse(row.progress) as PaneProgress,
    }))
  }
}
