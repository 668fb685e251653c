import Database from 'better-sqlite3'
import fs from 'node:fs'
import { syncBuiltinESMExports } from 'node:module'

/*
 * Preloaded into a core and its threads. While the trace file exists, each change to the disk that matches the plan is a
 * step, and gets a line there. At the planned step the core is killed.
 */

export interface KillPlan {
  trace: string
  /** Matched against a step's line: the call and its file, or the database and its statement. */
  steps: string
  killAt?: number
}

const { trace, steps, killAt = Infinity } = JSON.parse(process.env['CALLSIGN_KILL_PLAN']!) as KillPlan
const { openSync, writeSync, closeSync, writeFileSync } = fs
/** A kill can cut a write only between pages. */
const PAGE_BYTES = 4096

function step(line: string, lastAct?: () => void) {
  if (!new RegExp(steps).test(line) || !fs.existsSync(trace)) return
  const file = openSync(trace, 'a')
  writeSync(file, `${line.replace(/\s+/g, ' ')}\n`)
  closeSync(file)
  // Two threads can each add a line before either counts.
  if (fs.readFileSync(trace, 'utf8').split('\n').length - 1 < killAt) return
  lastAct?.()
  process.kill(process.pid, 'SIGKILL')
}

function stepAfter(owner: any, name: string, lineOf: (self: any, first: unknown) => string) {
  const real = owner[name]
  owner[name] = function (...args: any[]) {
    if (name.startsWith('writeFile')) {
      const [path, content, options] = args
      const bytes = Buffer.from(content)
      const part = bytes.subarray(0, Math.floor(bytes.length / 2 / PAGE_BYTES) * PAGE_BYTES)
      step(`halfway through ${lineOf(this, path)}`, () => writeFileSync(path, part, options))
    }
    const result = real.apply(this, args)
    const done = () => step(lineOf(this, args[0]))
    if (result instanceof Promise) return result.finally(done)
    done()
    return result
  }
}

for (const name of ['writeFile', 'rename', 'rm']) {
  const lineOf = (_: unknown, path: unknown) => `${name} ${String(path)}`
  stepAfter(fs, `${name}Sync`, lineOf)
  stepAfter(fs.promises, name, lineOf)
}
syncBuiltinESMExports()

const statement = Object.getPrototypeOf(new Database(':memory:').prepare('SELECT 1'))
stepAfter(statement, 'run', ({ database, source }) => `${database.name}: ${source.trim().slice(0, 60)}`)
stepAfter(Database.prototype, 'exec', ({ name }, sql) => `${name}: ${String(sql).trim().slice(0, 60)}`)
