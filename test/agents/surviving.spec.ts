import { expect } from '@playwright/test'
import { once } from 'node:events'
import { existsSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { RemoteHost } from '../../src-host/remote/remote-host.ts'
import { reachHost } from '../../src-main/hosting/address.ts'
import { countedLines, countingShell } from '../support/counting-shell.ts'
import { ELECTRON } from '../support/desktop-app.ts'
import { ModelStandIn } from '../support/model/stand-in.ts'
import { installVersion, OTHER_VERSION, VERSION } from '../support/other-version.ts'
import { CLI, type Sandbox } from '../support/sandbox.ts'
import { test } from '../support/window-fixtures.ts'
import { AGENT_TITLES } from './agent-titles.ts'
import { Rig, testWith } from './fixtures.ts'
import { install, opencode, REAL_AGENTS } from './real-agents.ts'

/** An agent takes keys that come together for a paste. Nothing shows when it has stopped gathering them. */
const BETWEEN_KEYS_MS = 500

/** The panes while no core runs. It follows no events, so the next core misses them all. */
async function withNoCore(box: Sandbox) {
  const host = new RemoteHost((await reachHost(box.data, 'core', 60_000))!.socket, () => new Promise(() => undefined))
  const held = await host.list()
  const idOf = (pid: number | undefined) => held.find((terminal) => terminal.pid === pid)!.id
  const shows = (pid: number | undefined, text: string | RegExp) =>
    expect.poll(async () => (await host.capture(idOf(pid), 200)).text).toMatch(text)
  const type = async (pid: number | undefined, ...pieces: string[]) => {
    for (const keys of pieces) await host.write(idOf(pid), keys).then(() => sleep(BETWEEN_KEYS_MS))
  }
  return { shows, type, [Symbol.asyncDispose]: () => host.leave() }
}

test.use({ host: 'desktop' })

test.describe('three agents in mid-turn, and a shell that prints', () => {
  test.skip(!ELECTRON, 'Quit needs an Electron.')

  test('lose nothing in a kill of the core, a restart, an upgrade or Quit', async ({ box, launch }) => {
    const model = await new ModelStandIn().listen()
    const rigs = REAL_AGENTS.map((agent) => new Rig(agent, box, model))
    for (const { agent } of rigs) install(agent, box, model.url)
    rigs[0]!.withoutTitles()
    box.command = installVersion(box, OTHER_VERSION)
    await box.serve()
    const panes = await Promise.all(rigs.map((rig) => rig.open('--name', rig.agent.kind, '--', ...rig.agent.askFirst)))
    const shell = await countingShell(box)
    const each = <T>(act: (rig: Rig, pane: (typeof panes)[number]) => Promise<T>) =>
      Promise.all(rigs.map((rig, index) => act(rig, panes[index]!)))

    /** The turns end while no core runs if `goAway` leaves none, and else under the next. */
    async function survive(prompt: string, goAway: () => Promise<unknown>, comeBack?: () => Promise<unknown>) {
      const reply = `The whole answer, after ${prompt}.`
      const release = model.hold(prompt)
      const working = await each((rig, pane) => rig.send(pane, prompt))
      await expect.poll(() => model.turnsWith(prompt)).toHaveLength(3)
      await goAway()
      if (comeBack) {
        await using alone = await withNoCore(box)
        release({ text: reply })
        for (const { pid } of panes) await alone.shows(pid, reply)
      } else {
        expect(await each((_, { id }) => box.show(id))).toMatchObject(panes.map(() => ({ state: 'working' })))
        release({ text: reply })
      }
      await comeBack?.()
      for (const { id, pid, title, handle } of working) {
        const after = await box.waitForState(id, 'idle')
        expect(after).toMatchObject({ pid, title, handle, lastTurn: { outcome: 'done' } })
        expect((await box.json(['reply', id])).text).toBe(reply)
      }
      expect(model.turnsWith(prompt)).toHaveLength(3)
      expect(await box.show(shell.id)).toMatchObject({ pid: shell.pid })
      expect((await countedLines(box)).misplaced).toEqual([])
    }

    await survive(
      'the kill',
      () => box.killCore(),
      () => box.serve(),
    )
    await survive('the restart', () => box.json(['restart']))
    await survive('the upgrade', async () => {
      box.command = [process.execPath, CLI]
      rmSync(join(box.root, 'installed'), { recursive: true })
      expect(await box.json(['restart'])).toMatchObject({ version: VERSION, host: { version: OTHER_VERSION } })
    })

    const client = await box.connect()
    await Promise.all([once(client, 'close'), client.call('handOver', {})])
    const desktop = await launch()
    await desktop.window()
    const quit = async () => {
      await desktop.requestQuit()
      await desktop.answer('Quit')
      expect(await desktop.exited).toEqual([0, null])
    }
    await survive('the Quit', quit, async () => (await launch()).window())

    // Their MCP servers and hooks were given to them by the installation that has gone.
    await each(async (rig, pane) => {
      await rig.send(pane, rig.agent.newCommand)
      model.script(`${pane.title} names itself`, function* () {
        yield { tool: 'rename', input: { target: '.', name: `New ${pane.title}` } }
        return 'Named.'
      })
      await rig.approveAll(await rig.send(pane, `${pane.title} names itself`, '--wait'))
      const [sessionId] = rig.agent.savedUnder(box, `${pane.title} names itself`)
      expect(await box.show(pane.id)).toMatchObject({ title: `New ${pane.title}`, sessionId })
    })
    model.close()
  })
})

for (const agent of REAL_AGENTS) {
  testWith(agent)(
    `${agent.kind}: a rename, a new conversation and a dialog that came while no core ran are known at once`,
    async ({ rig, box }) => {
      const first = await rig.turn(await rig.open('--', ...agent.askFirst), 'mend the login')
      const { id, pid } = first
      await box.killCore()
      {
        await using alone = await withNoCore(box)
        if (agent === opencode) await alone.type(pid, '/rename', '\r', '\x15', 'Typed meanwhile', '\r')
        else await alone.type(pid, '/rename Typed meanwhile', '\r')
        await expect.poll(() => AGENT_TITLES[agent.kind].stored(box, first.sessionId).title).toBe('Typed meanwhile')
      }
      await box.startCore()
      expect(await box.show(id)).toMatchObject({ pid, name: { text: 'Typed meanwhile', source: 'user' } })

      await box.killCore()
      rig.model.on('make a file', { command: 'touch made' })
      {
        await using alone = await withNoCore(box)
        await alone.type(pid, agent.newCommand, '\r')
        await alone.shows(pid, /^(?![^]*You said)|\/clear|[Tt]o continue this session/)
        await alone.type(pid, 'make a file', '\r')
        await alone.shows(pid, /[Ee]sc\s+to\s+cancel|Allow\s+once/)
      }
      await box.startCore()
      const [sessionId] = agent.savedUnder(box, 'make a file')
      expect(sessionId).not.toBe(first.sessionId)
      expect(await box.show(id)).toMatchObject({ pid, sessionId, title: 'make a file' })
      await box.waitForState(id, 'blocked')
      await rig.approve(first)
      expect(existsSync(join(box.project, 'made'))).toBe(true)

      await box.json(['restart'])
      await box.json(['rename', id, 'From the new core'])
      await rig.turn(first, 'and so on')
      await rig.expectPane(first).toMatchObject({ name: { text: 'From the new core', sync: 'synced' } })
      // At this width OpenCode draws its title nowhere else.
      if (agent === opencode) await rig.send(first, '/rename')
      await box.waitForText(id, 'From the new core')
    },
  )
}
