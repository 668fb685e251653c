import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { parseJson } from '../../../src-shared/json.ts'

/* What an agent reports while no core runs waits for the next, a file for each report. Any release may have written one. */

export interface MissedReport {
  file: string
  launch: string
  /** By the wall clock. */
  at: number
  payload: unknown
}

const DRAFT = '.new'
let count = 0

const folderOf = (home: string): string => join(home, 'run', 'reports')

export function leaveReport(home: string, report: Omit<MissedReport, 'file'>): void {
  const file = join(folderOf(home), `${report.at}-${process.pid}-${String(++count).padStart(9, '0')}`)
  // Not with its parents: a data folder that has been deleted stays so.
  try {
    mkdirSync(folderOf(home), { mode: 0o700 })
  } catch {
    // It is there already, or the write says why not.
  }
  writeFileSync(file + DRAFT, JSON.stringify(report), { mode: 0o600 })
  renameSync(file + DRAFT, file)
}

/** Oldest first. One that a power cut has emptied is nobody's. */
export function missedReports(home: string): MissedReport[] {
  try {
    const names = readdirSync(folderOf(home)).filter((name) => !name.endsWith(DRAFT))
    return names.sort().map((name) => {
      const file = join(folderOf(home), name)
      return { launch: '', at: 0, payload: null, ...(parseJson(readFileSync(file, 'utf8')) as object), file }
    })
  } catch {
    return []
  }
}

export function removeReport({ file }: MissedReport): void {
  rmSync(file, { force: true })
}
