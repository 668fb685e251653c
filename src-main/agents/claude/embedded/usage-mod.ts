import { usageFileName, usageFolder } from '../../embedded/usage-file.ts'
import { withTotal, type Tally } from '../tally.ts'
import type { ModEntry } from '../usage.ts'

/*
 * Claude Code runs this inside itself, as a mod. It only watches: every event goes on unchanged. Claude Code reads its
 * source before it runs it, and wants each event and variable named by a literal, and its interface called `$`.
 */

interface Measure extends Pick<ModEntry, 'context' | 'rateLimits'> {
  startedAt: number
  cost?: { usd: number; hasUnknownPrice?: true }
}

/** The part of Claude Code's interface that is used here. */
interface Engine {
  env: { get(name: string): Promise<string | undefined> }
  fs: { exists(path: string): Promise<boolean>; write(path: string, text: string): Promise<void> }
  clock: { after(ms: number, run: () => void): unknown }
  session: { id(): Promise<string>; model(): Promise<string>; usage(): Promise<Measure> }
}

interface HookEvent {
  source?: string
  session_id?: string
  plugins?: string[]
}

type Next = (event: HookEvent) => Promise<unknown>
type On = (name: string, hook: ($: Engine, event: HookEvent, next: Next) => Promise<unknown>) => void

/** Some events come just before the change that they tell of. */
const CHANGED_AFTER_MS = 250

const entries: Record<string, ModEntry> = {}
/** Any other conversation that begins with a cost is a fork, and that cost is its parent's. */
const resumed = new Set<string>()
const tallies = new Map<string, Tally>()
/** A managed machine's guard keeps classic events from mods, and Claude Code tells the model of each hook that it passes by. */
let isGuarded = false
let lastCounted = ''
let written = ''
let writing = Promise.resolve()

function costOf(sessionId: string, { cost, startedAt }: Measure): ModEntry['cost'] {
  if (!cost) return undefined
  const [before, counted] = [tallies.get(sessionId), `${sessionId} ${startedAt}`]
  // Its total starts again, or is restored, whenever it turns to a conversation.
  const from = before && counted !== lastCounted ? { ...before, totalUsd: cost.usd } : before
  const tally = withTotal(from, cost.usd, cost.hasUnknownPrice === true)
  tallies.set(sessionId, tally)
  lastCounted = counted
  return resumed.has(sessionId) ? tally.cost : { ...tally.cost, earlierUsd: 0 }
}

async function write($: Engine): Promise<void> {
  const sessionId = await $.session.id()
  const [measure, model] = [await $.session.usage(), await $.session.model()]
  if (sessionId !== (await $.session.id())) return
  const { context, rateLimits } = measure
  entries[sessionId] = { model, context, rateLimits, cost: costOf(sessionId, measure) }
  const text = JSON.stringify(entries)
  if (text === written) return
  const [home, launch] = [await $.env.get('CALLSIGN_HOME'), await $.env.get('CALLSIGN_LAUNCH')]
  if (!home || !launch || !(await $.fs.exists(usageFolder(home)))) return
  await $.fs.write(`${usageFolder(home)}/${usageFileName('claude', launch)}`, text)
  written = text
}

function look($: Engine): Promise<void> {
  return (writing = writing.then(() => write($)).catch(() => undefined))
}

async function lookAfter($: Engine, event: HookEvent, next: Next): Promise<unknown> {
  const result = await next(event)
  await look($)
  return result
}

function lookLater($: Engine, event: HookEvent, next: Next): Promise<unknown> {
  if (event.source === 'resume' && event.session_id) resumed.add(event.session_id)
  $.clock.after(CHANGED_AFTER_MS, () => void look($))
  return next(event)
}

export function register(on: On): void {
  on('session.state', lookAfter)
  on('session.measure', lookAfter)
  on('session.end', lookAfter)
  on('classic.SessionStart', lookLater)
  on('engine.create', ($, event, next) => {
    isGuarded = event.plugins?.includes('cc-plugin-sec-default') ?? false
    return next(event)
  })
  on('session.start', ($, event, next) => {
    if (!isGuarded) {
      on('classic.PostToolBatch', lookAfter)
      on('classic.PostModelSwitch', lookLater)
    }
    return next(event)
  })
}
