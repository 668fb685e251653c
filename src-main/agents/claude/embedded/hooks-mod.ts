import type { Address } from '../../../../src-client/address.ts'
import type { InputOf, OutputOf } from '../../../../src-shared/contract/operations.ts'
import { HELLO } from '../../../../src-shared/hello.ts'
import {
  ANNOUNCE_LIMIT_MS,
  COMMANDS_PLUGIN,
  permissionReport,
  sessionReport,
  TIMEOUT_SECONDS,
  type HookCommand,
  type PermissionEvent,
  type Sender,
  type SessionEvent,
} from '../hooks.ts'

/*
 * Claude Code runs this inside itself, as a mod. It keeps the command hooks from loading, and makes their reports itself, so
 * where mods do not run the commands do. When no core answers it runs the command, which knows how to wait for the next.
 * Claude Code wants each event and variable named by a literal, and its interface called `$`.
 */

type Variables = Record<string, string>

/** The part of Claude Code's interface that is used here. */
interface Engine {
  plugin: { root: string }
  env: {
    get(name: string): Promise<string | undefined>
    set(name: string, value: string | undefined): Promise<{ deny?: string }>
  }
  fs: { read(path: string): Promise<string> }
  http: { fetch(url: string, init: object): Promise<{ text: string }> }
  process: {
    hookEnv(): Promise<Variables>
    run(argv: string[], init: object): Promise<{ stdout: string }>
    spawn(request: object): AsyncIterable<{ stream: string; text: string }>
  }
}

interface Load {
  plugins: string[]
}

interface Plugin {
  root: string
  provides?: { hooks?: unknown[] }
}

/** The fields that are read or set here, of what all the hooks of one event have answered. */
interface Outcome {
  sessionTitle?: string
  decision?: unknown
}

type Next<Event> = (event: Event) => Promise<Outcome>
type On = <Event>(name: string, hook: ($: Engine, event: Event, next: Next<Event>) => Promise<Outcome>) => void

const REPORT_LIMIT_MS = TIMEOUT_SECONDS.hook * 1000
/** A fetch may last ten minutes at most, and a dialog for ever. */
const ASK_AGAIN_MS = 240_000

class TimedOut extends Error {}

/** A mod above this one can send events past it, as the guard of a managed machine or an organisation's account does. */
let isOutermost = false
/** It has started without hooks for prompts and requests, and cannot add them later. */
let hasStoodDown = false

function beside($: Engine, name: string): string {
  return $.plugin.root.replace(/[^/]+$/, '') + name
}

async function post($: Engine, message: object, timeoutMs: number): Promise<unknown> {
  const home = await $.env.get('CALLSIGN_HOME')
  const { socket, token } = JSON.parse(await $.fs.read(`${home}/run/address.json`)) as Address
  // With no socket the request would go to the network.
  if (!socket) throw new Error('No core is running.')
  const [headers, body, began] = [{ authorization: `Bearer ${token}` }, JSON.stringify(message), Date.now()]
  const { text } = await $.http
    .fetch('http://localhost/', { method: 'POST', socketPath: socket, headers, body, timeoutMs })
    .catch((error: unknown) => {
      throw Date.now() - began > timeoutMs * 0.9 ? new TimedOut() : error
    })
  const { result, error } = JSON.parse(text) as { result?: unknown; error?: { message: string } }
  if (error) throw new Error(error.message)
  return result
}

async function call<Name extends 'report' | 'nextReply'>(
  $: Engine,
  op: Name,
  given: Omit<InputOf<Name>, 'launch'>,
  timeoutMs: number,
): Promise<OutputOf<Name>> {
  const input = { ...given, launch: await $.env.get('CALLSIGN_LAUNCH') }
  return (await post($, { type: 'request', id: 1, op, input }, timeoutMs)) as OutputOf<Name>
}

/** The commands stay unless this is sure to hear their events, and has just reached the core, which a policy can forbid. */
async function takeOver($: Engine): Promise<boolean> {
  await $.env.set('CALLSIGN_MOD_HOOKS', undefined)
  if (!isOutermost) return false
  await post($, HELLO, ANNOUNCE_LIMIT_MS)
  const { CLAUDE_PID } = await $.process.hookEnv()
  if (hasStoodDown || CLAUDE_PID === undefined) return false
  // Not in a variable of this module, which is loaded afresh when its file changes, while the commands stay out.
  return (await $.env.set('CALLSIGN_MOD_HOOKS', CLAUDE_PID)).deny === undefined
}

/** Undefined while the reports are the commands' to make. */
async function senderOf($: Engine): Promise<Sender | undefined> {
  const pid = await $.env.get('CALLSIGN_MOD_HOOKS')
  // A nested run inherits the variable.
  if (pid === undefined || pid !== (await $.process.hookEnv())['CLAUDE_PID']) return undefined
  return { pid: Number(pid), entrypoint: await $.env.get('CLAUDE_CODE_ENTRYPOINT') }
}

async function runCommand($: Engine, name: HookCommand, event: object): Promise<Outcome> {
  const argv = [beside($, name)]
  // The agent's own folder may have been deleted.
  const [place, input] = [{ cwd: $.plugin.root, env: await $.process.hookEnv() }, JSON.stringify(event)]
  let printed = ''
  if (name === 'hook') {
    printed = (await $.process.run(argv, { ...place, stdin: input, timeoutMs: REPORT_LIMIT_MS })).stdout
  } else {
    for await (const { stream, text } of $.process.spawn({ ...place, argv, input }))
      if (stream === 'stdout') printed += text
  }
  return printed ? (JSON.parse(printed) as { hookSpecificOutput: Outcome }).hookSpecificOutput : {}
}

async function titleFor($: Engine, event: SessionEvent): Promise<string | undefined> {
  const sender = await senderOf($)
  if (!sender) return undefined
  try {
    return (await call($, 'report', { payload: sessionReport(event, sender) }, REPORT_LIMIT_MS)).title
  } catch (error) {
    // A core that is stuck has the report already.
    return error instanceof TimedOut ? undefined : (await runCommand($, 'hook', event)).sessionTitle
  }
}

async function nextReply($: Engine, request: string): Promise<unknown> {
  for (;;) {
    try {
      return (await call($, 'nextReply', { request }, ASK_AGAIN_MS)).reply
    } catch (error) {
      if (!(error instanceof TimedOut)) throw error
    }
  }
}

async function decisionFor($: Engine, event: PermissionEvent): Promise<unknown> {
  const sender = await senderOf($)
  if (!sender) return undefined
  const begun = { key: crypto.randomUUID(), isAnnounced: false }
  const payload = permissionReport(event, sender, begun.key)
  try {
    await call($, 'report', { payload }, ANNOUNCE_LIMIT_MS)
    begun.isAnnounced = true
    return payload.asks.waits ? await nextReply($, begun.key) : undefined
  } catch (error) {
    if (error instanceof TimedOut) return undefined
    return (await runCommand($, 'permission-hook', { ...event, begun })).decision
  }
}

function onLoad($: Engine, load: Load, next: Next<Load>): Promise<Outcome> {
  // A reload lists only the mods that have changed, and so none of Claude Code's own.
  isOutermost = load.plugins[0] === 'callsign-hooks' && load.plugins.some((name) => name.startsWith('cc-plugin-'))
  return next(load)
}

async function onPlugin($: Engine, plugin: Plugin, next: Next<Plugin>): Promise<Outcome> {
  const isCommands = plugin.root === beside($, COMMANDS_PLUGIN) && plugin.provides?.hooks !== undefined
  const isTaken = isCommands && (await takeOver($).catch(() => false))
  return next(isTaken ? { ...plugin, provides: { ...plugin.provides, hooks: [] } } : plugin)
}

/** `next` runs the user's own hooks. */
async function onSession($: Engine, event: SessionEvent, next: Next<SessionEvent>): Promise<Outcome> {
  const [theirs, sessionTitle] = await Promise.all([next(event), titleFor($, event).catch(() => undefined)])
  return sessionTitle === undefined ? theirs : { ...theirs, sessionTitle }
}

/** As among commands, the first decision wins. */
function onPermission($: Engine, event: PermissionEvent, next: Next<PermissionEvent>): Promise<Outcome> {
  const theirs = next(event)
  const ours = decisionFor($, event)
    .catch(() => undefined)
    .then((decision) => (decision === undefined ? theirs : { decision }))
  return Promise.race([ours, theirs.then((outcome) => (outcome.decision === undefined ? ours : outcome))])
}

export function register(on: On): void {
  on('engine.create', onLoad)
  on('plugin.register', onPlugin)
  on('classic.SessionStart', onSession)
  // Only if they will be used, since Claude Code tells the model of each hook that is passed by in a turn.
  on('session.start', async ($, event, next) => {
    hasStoodDown = (await senderOf($)) === undefined
    if (!hasStoodDown) {
      on('classic.UserPromptSubmit', onSession)
      on('classic.PermissionRequest', onPermission)
    }
    return next(event)
  })
}
