import assert from 'node:assert/strict'
import { setTimeout as sleep } from 'node:timers/promises'
import { isDeepStrictEqual } from 'node:util'
import type { CoreClient } from '../../src-client/socket-client.ts'
import { toFailure } from '../../src-shared/errors.ts'
import type { Pane } from '../../src-shared/model.ts'
import type { Sandbox } from '../support/sandbox.ts'

const MOST_PANES = 12
const CLIENTS = 3
/** How a call ends when its core or its host is killed. */
const CUT_OFF = ['NOT_RUNNING', 'EXITED']

/** What each field may be: what was last acknowledged, or what was asked after that and got no answer. */
interface Entry {
  id: string
  kind: 'shell' | 'codex'
  pid?: number
  titles: string[]
  isOpen: boolean[]
  /** The last word that an agent was told to report. */
  states: string[]
  /** Each that a shell was told to print, and whether that was acknowledged. */
  lines: Map<string, boolean>
  isInUse?: boolean
}

/** Makes random changes, remembers which were acknowledged, and holds the next core to that. */
export class Ledger {
  acknowledged = 0
  readonly #box: Sandbox
  readonly #random: () => number
  readonly #entries = new Map<string, Entry>()
  /** The names of the panes whose spawn got no answer. */
  readonly #maybeSpawned = new Set<string>()
  #count = 0

  constructor(box: Sandbox, random: () => number) {
    this.#box = box
    this.#random = random
    const report = String.raw`printf '\033]7501;state=%s:app=codex\007'`
    box.script('codex', `${report} idle\nwhile read -r state; do ${report} "$state"; done`)
    box.write('data/settings.json', { naming: { generate: false } })
  }

  async makeChanges(client: CoreClient, over: AbortSignal) {
    const work = async () => {
      while (!over.aborted) await this.#change(client)
    }
    const excuse = (error: unknown) => assert(over.aborted && CUT_OFF.includes(toFailure(error).code), error as Error)
    await Promise.all(Array.from({ length: CLIENTS }, () => work().catch(excuse)))
  }

  async #change(client: CoreClient) {
    const free = [...this.#entries.values()].filter(({ isInUse, isOpen }) => !isInUse && isOpen.every(Boolean))
    const [entry, dice, word] = [free[Math.floor(this.#random() * free.length)], this.#random(), `w${++this.#count}`]
    if (!entry || (dice < 0.15 && this.#entries.size < MOST_PANES)) return this.#spawn(client, word)
    const target = entry.id
    const set = async <T>(values: T[], value: T, change: () => Promise<unknown>) => {
      values.push(value)
      await change()
      values.splice(0, values.length - 1)
    }
    entry.isInUse = true
    if (dice > 0.92) await set(entry.isOpen, false, () => client.call('close', { target }))
    else if (dice > 0.6) await set(entry.titles, word, () => client.call('rename', { target, name: word }))
    else if (entry.kind === 'codex') {
      const state = entry.states[0] === 'working' ? 'done' : 'working'
      await set(entry.states, state, () => client.call('send', { target, text: `${state}\r`, raw: true }))
    } else {
      entry.lines.set(word, false)
      await client.call('send', { target, text: `printf '<%s>\\n' ${word}\r`, raw: true })
      entry.lines.set(word, true)
    }
    entry.isInUse = false
    this.acknowledged++
    await sleep(this.#random() * 20)
  }

  async #spawn(client: CoreClient, name: string) {
    this.#maybeSpawned.add(name)
    const pane = await client.call('spawn', { kind: this.#random() < 0.5 ? 'shell' : 'codex', name })
    this.#maybeSpawned.delete(name)
    this.#enter(pane)
    this.acknowledged++
  }

  #enter({ id, kind, pid, title, lastTurn }: Pane) {
    const fresh = {
      titles: [title],
      isOpen: [true],
      states: [lastTurn?.outcome === 'done' ? 'done' : 'idle'],
      lines: new Map(),
    }
    this.#entries.set(id, { id, kind: kind as Entry['kind'], pid, ...fresh })
  }

  async check(hostWasKilled: boolean) {
    const panes = (await this.#box.list()).panes as Pane[]
    for (const pane of panes.filter(({ id }) => !this.#entries.has(id))) {
      assert(this.#maybeSpawned.has(pane.title), `${pane.title} was closed, or never asked for.`)
      this.#enter(pane)
    }
    this.#maybeSpawned.clear()
    for (const entry of Array.from(this.#entries.values())) {
      const pane = panes.find(({ id }) => id === entry.id)
      const facts = JSON.stringify({ pane, entry })
      assert(entry.isOpen.includes(pane !== undefined), `It is wrongly open or closed: ${facts}`)
      this.#entries.delete(entry.id)
      if (!pane) continue
      assert(entry.titles.includes(pane.title), `A rename was lost: ${facts}`)
      if (hostWasKilled || pane.state === 'asleep') {
        assert(hostWasKilled || entry.pid === undefined, `Its process was lost: ${facts}`)
        this.#enter(await this.#box.call('start', { target: pane.id }))
        continue
      }
      assert.equal(pane.pid, entry.pid, `It has another process: ${facts}`)
      const settled =
        entry.kind === 'codex' ? { states: [await this.#stateOf(entry)] } : { lines: await this.#linesOf(entry) }
      this.#entries.set(entry.id, { ...entry, isInUse: false, isOpen: [true], titles: [pane.title], ...settled })
    }
  }

  /** The program gets a last word, so that all that was sent before has been acted on when that shows. */
  async #afterLastWord(target: string, text: string, shown: string) {
    await this.#box.call('send', { target, text: `${text}\r`, raw: true })
    await this.#box.waitForText(target, shown)
  }

  async #stateOf({ id, states }: Entry) {
    for (const deadline = performance.now() + 20_000; ; await sleep(10)) {
      const { state, lastTurn, unseen } = await this.#box.show(id)
      const isDone = state === 'idle' && lastTurn?.outcome === 'done' && unseen
      const said = isDone ? 'done' : state
      if (states.includes(said)) return said
      assert(
        performance.now() < deadline,
        `${id} is ${JSON.stringify({ state, lastTurn, unseen })}, after ${states.join()}.`,
      )
    }
  }

  async #linesOf({ id: target, lines }: Entry) {
    const last = `w${++this.#count}`
    await this.#afterLastWord(target, `printf '(%s)\\n' ${last}`, `\\(${last}\\)`)
    const { text } = await this.#box.call('capture', { target, lines: 10_000 })
    const shown = [...text.matchAll(/<(w\d+)>/g)].map(([, word]) => word!).filter((word) => lines.has(word))
    const expected = [...lines].filter(([word, isAcknowledged]) => isAcknowledged || shown.includes(word))
    const words = expected.map(([word]) => word)
    assert(isDeepStrictEqual(shown, words), `${target} shows ${shown.join()}, and not ${words.join()}.`)
    return new Map(words.slice(-100).map((word) => [word, true]))
  }
}
