import type { Worktree } from '../../src-shared/worktrees.ts'
import type { Store } from '../store/store.ts'
import { upwardsFrom } from '../system/paths.ts'
import type { Pending } from './pending.ts'
import type { Task, WorktreeRecord } from './record.ts'
import type { Repository } from './repository.ts'

export function describeWorktree({ path, branch, detached, role }: WorktreeRecord): Worktree {
  return { branch, path, detached: detached || undefined, main: role === 'main' || undefined }
}

export interface WorktreeRecords {
  store: Store
  worktrees: WorktreeTable
}

export class WorktreeTable {
  readonly #store: Store

  constructor(store: Store) {
    this.#store = store
  }

  at(path: string): WorktreeRecord | undefined {
    return this.#select('path = ?', path)[0]
  }

  /** Oldest first. */
  of(gitDir: string): WorktreeRecord[] {
    return this.#select('git_dir = ? ORDER BY rowid', gitDir)
  }

  /** The innermost that the path is in. */
  around(path: string): WorktreeRecord | undefined {
    for (const folder of upwardsFrom(path)) {
      const record = this.at(folder)
      if (record) return record
    }
    return undefined
  }

  /** Of any repository, and with the one at the path itself. */
  inside(path: string): WorktreeRecord[] {
    return this.#select('instr(path, ?) = 1', path).filter(
      ({ state, role }) => state === 'present' && role === 'linked',
    )
  }

  /** Those that have a linked worktree to keep track of. */
  repositories(): Repository[] {
    const linked = this.#select("record ->> 'role' = 'linked' AND record ->> 'state' = 'present' GROUP BY git_dir")
    return linked.map(({ gitDir, project }) => ({ gitDir, project }))
  }

  beingCleared(): WorktreeRecord[] {
    return this.#select("record ->> '$.task.landed.clearing' IS NOT NULL")
  }

  /** The repositories that have a linked worktree to list, the latest first. */
  projects(): string[] {
    const listed = this.#select("record ->> 'role' = 'linked' AND record ->> 'isForgotten' IS NULL ORDER BY rowid DESC")
    return [...new Set(listed.map(({ project }) => project))]
  }

  save(record: WorktreeRecord): void {
    const { path, gitDir, project, role, branch, detached, state, isSeen, device } = record
    const { defaultBranch, copied, dropped, source, setup, awaitsSetup, task, isForgotten } = record
    const seen = { path, gitDir, project, role, branch, detached, state, isSeen, device }
    this.#store.run(
      `INSERT INTO worktrees (path, git_dir, record) VALUES (?, ?, ?)
       ON CONFLICT DO UPDATE SET git_dir = excluded.git_dir, record = excluded.record WHERE record != excluded.record`,
      path,
      gitDir,
      JSON.stringify({ ...seen, defaultBranch, copied, dropped, source, setup, awaitsSetup, task, isForgotten }),
    )
  }

  amend(path: string, changes: Partial<WorktreeRecord>): void {
    const record = this.at(path)
    if (record) this.save({ ...record, ...changes })
  }

  amendTask(path: string, changes: Task): void {
    this.amend(path, { task: { ...this.at(path)?.task, ...changes } })
  }

  delete(path: string): void {
    this.#store.run('DELETE FROM worktrees WHERE path = ?', path)
  }

  pending(): Pending[] {
    const rows = this.#store.all<{ creation: string }>('SELECT creation FROM worktree_creations')
    return rows.map(({ creation }) => JSON.parse(creation) as Pending)
  }

  /** It replaces the step before, if there was one. */
  begin(change: Pending): void {
    this.#store.run('INSERT OR REPLACE INTO worktree_creations VALUES (?, ?)', change.path, JSON.stringify(change))
  }

  end({ path }: Pending): void {
    this.#store.run('DELETE FROM worktree_creations WHERE path = ?', path)
  }

  #select(where: string, ...values: string[]): WorktreeRecord[] {
    const rows = this.#store.all<{ record: string }>(`SELECT record FROM worktrees WHERE ${where}`, ...values)
    return rows.map(({ record }) => JSON.parse(record) as WorktreeRecord)
  }
}
