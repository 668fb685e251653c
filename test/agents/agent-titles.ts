import Database from 'better-sqlite3'
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { globSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import type { AgentKind } from '../../src-shared/kinds.ts'
import type { Pane } from '../../src-shared/model.ts'
import type { Sandbox } from '../support/sandbox.ts'
import type { Rig } from './fixtures.ts'

/** How a test sets and reads an agent's titles, with none of Callsign's code. */
export interface AgentTitles {
  /** The title in the agent's own store, and the time by which its history is sorted. */
  stored: (box: Sandbox, sessionId: string) => { title?: string; sortedBy: number }
  renameInside: (rig: Rig, pane: Pane, title: string) => Promise<unknown>
  renameOutside: (box: Sandbox, sessionId: string, title: string) => Promise<unknown>
  /** A command line that shows its resume picker. */
  picker: string[]
}

function queryOne(path: string, sql: string, id: string): any {
  const db = new Database(path, { readonly: true })
  const row = db.prepare(sql).get(id)
  db.close()
  return row
}

async function withServer(
  box: Sandbox,
  [command = '', ...args]: string[],
  talk: (line: string, send: (message: object) => void) => unknown,
) {
  const server = spawn(join(box.bin, command), args, { env: box.env, cwd: box.project })
  const send = (message: object) => void server.stdin.write(`${JSON.stringify(message)}\n`)
  await talk('', send)
  for await (const line of createInterface(server.stdout)) if (await talk(line, send)) break
  server.kill()
  await once(server, 'exit')
}

export const AGENT_TITLES: Record<AgentKind, AgentTitles> = {
  claude: {
    stored(box, sessionId) {
      const [path = ''] = globSync(`${box.home}/.claude/projects/*/${sessionId}.jsonl`)
      const records = readFileSync(path, 'utf8')
        .split('\n')
        .slice(0, -1)
        .map((line) => JSON.parse(line))
      return {
        title: records.findLast(({ type }) => type === 'custom-title')?.customTitle,
        sortedBy: Math.round(statSync(path).mtimeMs),
      }
    },
    renameInside: (rig, pane, title) => rig.send(pane, `/rename ${title}`),
    renameOutside: (box, id, title) =>
      box.exec(join(box.bin, 'claude'), ['-p', '--safe-mode', '--resume', id, `/rename ${title}`]),
    picker: ['claude', '--resume'],
  },

  codex: {
    stored: (box, id) =>
      queryOne(
        `${box.home}/.codex/state_5.sqlite`,
        'SELECT name AS title, recency_at AS sortedBy FROM threads WHERE id = ?',
        id,
      ),
    renameInside: (rig, pane, title) => rig.send(pane, `/rename ${title}`),
    renameOutside: (box, threadId, name) =>
      withServer(box, ['codex', 'app-server'], (line, send) => {
        if (line === '') send({ id: 1, method: 'initialize', params: { clientInfo: { name: 'test', version: '1' } } })
        if (line.startsWith('{"id":1')) send({ id: 2, method: 'thread/name/set', params: { threadId, name } })
        return line.startsWith('{"id":2')
      }),
    picker: ['codex', '--no-daemon', 'resume'],
  },

  opencode: {
    stored: (box, id) =>
      queryOne(
        `${box.home}/.local/share/opencode/opencode.db`,
        'SELECT title, time_updated AS sortedBy FROM session WHERE id = ?',
        id,
      ),
    async renameInside(rig, pane, title) {
      await rig.send(pane, '/rename')
      await rig.box.waitForText(pane.id, 'Rename Session')
      await rig.keys(pane, '\x15')
      await rig.keys(pane, title)
      await rig.box.waitForText(pane.id, `  ${title}`)
      await rig.keys(pane, '\r')
    },
    renameOutside: (box, id, title) =>
      withServer(box, ['opencode', 'serve', '--pure', '--port', '0'], (line) => {
        const [address] = /http:\S+/.exec(line) ?? []
        const headers = { 'content-type': 'application/json' }
        return (
          address && fetch(`${address}/session/${id}`, { method: 'PATCH', headers, body: JSON.stringify({ title }) })
        )
      }),
    picker: ['opencode', 'session', 'list'],
  },
}
