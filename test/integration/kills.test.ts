import Database from 'better-sqlite3'
import * as fc from 'fast-check'
import { fork } from 'node:child_process'
import { once } from 'node:events'
import { copyFileSync, cpSync, globSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { expect, onTestFinished } from 'vitest'
import type { CoreClient } from '../../src-client/socket-client.ts'
import { MIGRATIONS } from '../../src-main/store/migrations.ts'
import { write } from '../support/agent-stores.ts'
import type { KillPlan } from '../support/kill-at-step.ts'
import { CORE, ROOT, type Sandbox } from '../support/sandbox.ts'
import { test } from './fixtures.ts'

/** Of each operation's steps, chosen by the seed. `CALLSIGN_TEST_KILLS=99` tries them all. */
const KILLS = Number(process.env['CALLSIGN_TEST_KILLS'] ?? 2)

interface Operation {
  /** Which changes to the disk are its steps. */
  steps: RegExp
  /** Its steps are counted from the core's start, and not from when it has answered. */
  isAtStart?: boolean
  /** Settles once it is over. */
  act?: (core: CoreClient) => Promise<unknown>
  /** Of the next core. */
  check: (core: CoreClient) => Promise<void>
}

/** Started directly, so that the test sees how it ends. */
function startCore(box: Sandbox, plan?: KillPlan) {
  const child = fork(CORE, {
    env: { ...box.env, CALLSIGN_KILL_PLAN: JSON.stringify(plan) },
    execArgv: plan ? ['--import', join(ROOT, 'test/support/kill-at-step.ts')] : [],
  })
  onTestFinished(() => void child.kill('SIGKILL'))
  const ended = once(child, 'exit')
  const client = once(child, 'message').then(([report]) => {
    expect(report).toEqual({})
    return box.connect()
  })
  const kill = () => (child.kill('SIGKILL'), ended)
  return { client, ended, kill }
}

/** Leaves the data folder as a core does that has done this and stopped. */
async function prepare<T>(box: Sandbox, work: (core: CoreClient) => Promise<T>) {
  const core = startCore(box)
  const result = await work(await core.client)
  await (await core.client).call('stop', {})
  await core.ended
  return result
}

/** Runs the operation once to learn its steps, and then from the same start with the core killed at some of them. */
async function killInside(box: Sandbox, { steps, isAtStart, act, check }: Operation) {
  const [start, trace] = [join(box.root, 'start'), join(box.root, 'trace')]
  cpSync(box.folder('data'), start, { recursive: true })
  const run = async (killAt?: number) => {
    await box.endHost('SIGKILL')
    for (const path of [box.data, trace]) rmSync(path, { recursive: true, force: true })
    cpSync(start, box.data, { recursive: true })
    if (isAtStart) writeFileSync(trace, '')
    const core = startCore(box, { trace, steps: steps.source, killAt })
    const acted = core.client.then((client) => {
      writeFileSync(trace, '', { flag: 'a' })
      return act?.(client)
    })
    if (killAt === undefined) await acted.then(core.kill)
    else acted.catch(() => undefined)
    const [, signal] = await core.ended
    return { signal, lines: readFileSync(trace, 'utf8').split('\n').slice(0, -1) }
  }

  const { length } = (await run()).lines
  expect(length).toBeGreaterThan(2)
  const [order = []] = await fc.sample(fc.shuffledSubarray([...Array(length).keys()], { minLength: length }), 1)
  for (const killAt of order.slice(0, KILLS).map((index) => index + 1)) {
    const { signal, lines } = await run(killAt)
    expect(signal).toBe('SIGKILL')
    // The other thread may be in the middle of a step.
    expect([killAt, killAt + 1]).toContain(lines.length)
    const next = startCore(box)
    await next.client.then(check).catch((cause: unknown) => {
      throw new Error(`Killed at step ${killAt} of ${length}:\n${lines.join('\n')}`, { cause })
    })
    await next.kill()
  }
}

async function until(core: CoreClient, isMet: () => unknown) {
  // The call fails once the core has been killed.
  while (!(await isMet())) await core.call('list', {}).then(() => sleep(20))
}

const titlesIn = async (core: CoreClient) => (await core.call('list', {})).panes.map(({ title }) => title)
const namesIn = async (core: CoreClient) => JSON.parse((await core.call('export', {})).text).names
const contentsOf = (box: Sandbox, pattern: string) =>
  globSync(join(box.data, pattern)).map((path) => readFileSync(path, 'utf8'))

/** Expects each to be sound. */
function formatsOfBackups(box: Sandbox) {
  return globSync(join(box.data, 'backups/*.db')).map((path) => {
    const db = new Database(path, { readonly: true })
    const [verdict, format] = ['integrity_check', 'user_version'].map((name) => db.pragma(name, { simple: true }))
    db.close()
    expect(verdict).toBe('ok')
    return format
  })
}

test('a kill in the first start leaves nothing that the next one reports as a fault', async ({ stopped: box }) => {
  await killInside(box, {
    steps: /callsign\.db|settings|address\.json/,
    isAtStart: true,
    async check(core) {
      const { recovery, settingsProblem } = await core.call('status', {})
      expect([recovery, settingsProblem]).toEqual([undefined, undefined])
      await core.call('spawn', { kind: 'shell', name: 'First' })
      expect(await titlesIn(core)).toEqual(['First'])
    },
  })
})

test('a kill in a migration loses nothing, and leaves a backup of the old format', async ({ stopped: box }) => {
  copyFileSync(join(ROOT, 'test/fixtures/format-1.db'), join(box.folder('data'), 'callsign.db'))
  await killInside(box, {
    steps: /callsign\.db: (VACUUM|BEGIN$|--|ALTER|CREATE)|backups/,
    isAtStart: true,
    async check(core) {
      expect((await core.call('status', {})).recovery).toBeUndefined()
      expect(await titlesIn(core)).toEqual(['Login bug', 'Server', 'レビュー 🔍', expect.any(String)])
      expect(await namesIn(core)).toHaveLength(3)
      expect(formatsOfBackups(box)).toContain(1)
    },
  })
})

test('a kill in a recovery keeps the damaged file, opens the backup, and still says so', async ({ stopped: box }) => {
  await prepare(box, (core) => core.call('spawn', { kind: 'shell', name: 'Kept' }))
  const ruined = 'ruined '.repeat(1000)
  box.write('data/callsign.db', ruined)
  await killInside(box, {
    steps: /(writeFile|rename) .*(callsign\.db|damaged)/,
    isAtStart: true,
    async check(core) {
      expect((await core.call('status', {})).recovery).toMatch(/was damaged.*later changes are missing/)
      expect(await titlesIn(core)).toEqual(['Kept'])
      expect(contentsOf(box, 'damaged/*/callsign.db')).toEqual([ruined])
    },
  })
})

test('a kill in a backup leaves only sound ones, and the next is taken', async ({ stopped: box }) => {
  const { id } = await prepare(box, (core) => core.call('spawn', { kind: 'shell', name: 'Before' }))
  // As many as are kept, so that one has to go.
  const [first = ''] = globSync(join(box.data, 'backups/*.db'))
  for (const ms of ['998', '999']) copyFileSync(first, first.replace(/\d{3}Z/, `${ms}Z`))
  await killInside(box, {
    steps: /backups|VACUUM/,
    async act(core) {
      await core.call('rename', { target: id, name: 'After' })
      await Promise.all([once(core, 'close'), core.call('stop', {})])
    },
    async check(core) {
      expect(formatsOfBackups(box).length).toBeGreaterThanOrEqual(3)
      await Promise.all([once(core, 'close'), core.call('stop', {})])
      rmSync(join(box.data, 'callsign.db'))
      expect(await prepare(box, titlesIn)).toEqual(['After'])
      expect(formatsOfBackups(box)).toEqual([1, 2, 3].map(() => MIGRATIONS.length))
    },
  })
})

test('a kill in an import takes all of the names or none, and a second try takes the rest', async ({
  stopped: box,
}) => {
  const csv = `provider,sessionId,name\n${['a', 'b', 'c'].map((id) => `codex,${id},Name ${id}\n`).join('')}`
  const files = [box.write('names.csv', csv)]
  await prepare(box, titlesIn)
  await killInside(box, {
    steps: /imports|callsign\.db: (INSERT|UPDATE|COMMIT)/,
    act: (core) => core.call('import', { files }),
    async check(core) {
      const { length } = await namesIn(core)
      expect([0, 3]).toContain(length)
      if (length > 0) expect(contentsOf(box, 'imports/*.csv')).toEqual([csv])
      expect((await core.call('import', { files })).taken).toBe(3 - length)
      expect(contentsOf(box, 'imports/*')).toEqual([csv])
    },
  })
})

test('a kill in the saving of a setting leaves the old file or the new', async ({ stopped: box }) => {
  const withTheme = (theme: string) => `// ${'mine '.repeat(3000)}\n{ "theme": "${theme}" }\n`
  box.write('data/settings.json', withTheme('light'))
  await killInside(box, {
    steps: /settings/,
    act: (core) => core.call('settings', { key: ['theme'], value: 'dark' }),
    async check(core) {
      const { values, problem } = await core.call('settings', {})
      expect(problem).toBeUndefined()
      expect(contentsOf(box, 'settings.json')).toEqual([withTheme(values.theme)])
    },
  })
})

async function shellShowing(core: CoreClient, text: string, split?: string) {
  const { id } = await core.call('spawn', { kind: 'shell', name: text, split })
  await core.call('send', { target: id, text: `echo ${text}\r`, raw: true })
  await core.call('wait', { target: id, text: `${text}\\n\\$$` })
  return id
}

test("a kill in the saving of a screen leaves the pane's old text or its new", async ({ stopped: box }) => {
  const target = await prepare(box, (core) => shellShowing(core, 'earlier'))
  await killInside(box, {
    steps: /screens/,
    async act(core) {
      await core.call('start', { target })
      await Promise.all([once(core, 'close'), core.call('stop', {})])
    },
    check: async (core) => expect((await core.call('capture', { target })).text).toMatch(/^earlier$/m),
  })
})

test('a kill in the closing and reopening of a tab leaves it whole, open or closed', async ({ stopped: box }) => {
  const left = await prepare(box, async (core) => {
    const id = await shellShowing(core, 'left')
    await shellShowing(core, 'right', id)
    return id
  })
  box.write('data/screens/p-00000000.json', 'of a pane that has long gone')
  await killInside(box, {
    steps: /screens|callsign\.db: (INSERT|UPDATE|DELETE|COMMIT)/,
    async act(core) {
      await core.call('close', { target: left, wholeTab: true })
      await core.call('reopen', {})
    },
    async check(core) {
      if ((await titlesIn(core)).length === 0) await core.call('reopen', {})
      expect((await core.call('list', {})).tabs).toHaveLength(1)
      for (const target of ['left', 'right'])
        expect((await core.call('capture', { target })).text).toContain(`echo ${target}`)
      await expect(core.call('reopen', {})).rejects.toThrow()
    },
  })
})

test('a kill in the indexing of history leaves each conversation to be found, once', async ({ stopped: box }) => {
  const sessionIds = ['one', 'two'].map((word) => write.claude(box, { said: [word, 'a needle'] }).sessionId).sort()
  const isIndexed = async (core: CoreClient) => !(await core.call('history', { catchUp: true })).indexing
  await killInside(box, {
    // A folder's repository is noted once or twice, as the timing falls, and every run must have the same steps.
    steps: /history\.db: (CREATE|INSERT|UPDATE)|callsign\.db: (INSERT|UPDATE(?! conversations SET repository))/,
    isAtStart: true,
    act: (core) => until(core, () => isIndexed(core)),
    async check(core) {
      await until(core, () => isIndexed(core))
      const { conversations, problems } = await core.call('history', { query: 'needle' })
      expect([conversations.map(({ sessionId }) => sessionId).sort(), problems]).toEqual([sessionIds, []])
    },
  })
})
