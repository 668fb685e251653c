import { z } from 'zod'
import { parseJson } from '../../../../src-shared/json.ts'
import type { LastTurn } from '../../../../src-shared/model.ts'
import { dataUrlOf, promptItem } from '../../../conversations/chat/items.ts'
import type { Ask, ChatChoices, ChatDriver, ChatLink, ChatMessage, Verdict } from '../../chat.ts'
import { flagValue } from '../../flags.ts'
import { Replies } from '../../replies.ts'
import { flagRules } from '../flags.ts'
import { withTotal, type Tally } from '../tally.ts'
import { inputTokens } from '../usage.ts'
import { askOf, responseTo } from './asks.ts'
import { modesFor } from './modes.ts'
import { blockId, ClaudeItems } from './records.ts'
import type { Tasks } from './todos.ts'
import { limitsIn, openingTotal } from './usage.ts'

const text = z.string().optional()
const count = z.number().default(0)
const line = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('stream_event'),
    parent_tool_use_id: text.nullable(),
    event: z.object({
      type: z.string(),
      index: count,
      message: z.object({ id: z.string() }).optional(),
      delta: z.object({ text, thinking: text }).optional(),
    }),
  }),
  z.object({
    type: z.enum(['assistant', 'user']),
    uuid: z.string(),
    parent_tool_use_id: text.nullable(),
    error: text.catch(undefined),
    message: z.object({
      id: text,
      model: text,
      usage: inputTokens.optional().catch(undefined),
    }),
  }),
  z.object({
    type: z.literal('system'),
    subtype: z.string(),
    session_id: text,
    state: text,
    model: text,
    permissionMode: text,
    tool_use_id: text,
    task_id: text,
    status: text.nullable(),
    summary: text,
    error: text.catch(undefined),
    error_status: z.number().nullish(),
  }),
  z.object({
    type: z.literal('result'),
    is_error: z.boolean(),
    terminal_reason: text,
    result: text,
    errors: z.array(z.string()).optional(),
    total_cost_usd: z.number().optional(),
    modelUsage: z.record(z.string(), z.object({ contextWindow: z.number().optional(), costBasis: text })).optional(),
  }),
  z.object({ type: z.literal('rate_limit_event'), rate_limit_info: z.unknown() }),
  z.object({ type: z.literal('command_lifecycle'), command_uuid: z.string(), state: z.string() }),
  z.object({
    type: z.enum(['control_request', 'control_cancel_request']),
    request_id: z.string(),
    request: z.unknown().optional(),
  }),
  z.object({
    type: z.literal('control_response'),
    response: z.object({ request_id: z.string(), response: z.unknown().optional(), error: text }),
  }),
])
const greeting = z.object({
  commands: z.array(z.object({ name: z.string(), description: text, argumentHint: text })).catch([]),
  models: z
    .array(z.object({ value: z.string(), displayName: z.string(), description: text, resolvedModel: text }))
    .catch([]),
  account: z
    .object({ tokenSource: text, apiKeySource: text, subscriptionType: text, apiProvider: text })
    .optional()
    .catch(undefined),
  current_permission_mode: text,
})
const context = z.object({ model: z.string(), totalTokens: z.number(), maxTokens: z.number() })

type Line<Type> = z.infer<typeof line> & { type: Type }

interface Memory {
  /** Each model's id in the picker, and the one that the API knows it by. */
  models: [id: string, resolved: string | undefined][]
  model?: string
  /** As the API knows it. */
  resolvedModel?: string
  streaming?: { messageId: string; index?: number }
  /** The messages that it has yet to take. It echoes one only once the model has begun to answer. */
  sent: { id: string; text: string }[]
  /** It says when it is idle. A version that does not is taken to be at each result. */
  statesItself?: boolean
  outcome?: LastTurn
  tasks?: Tasks
  tally?: Tally
  /** The ids of the shells, monitors and sub-agents that it has begun, and has not said have ended. */
  running?: string[]
}

/** `claude -p` with stream-json both ways. */
export class ClaudeDriver implements ChatDriver {
  readonly #link: ChatLink
  readonly #replies: Replies
  readonly #items: ClaudeItems
  readonly #memory: Memory
  /** Of those in `sent`, which are too large for a note. */
  readonly #images = new Map<string, string[]>()

  constructor(link: ChatLink, memory: unknown = { models: [], sent: [] }) {
    this.#link = link
    this.#memory = memory as Memory
    this.#replies = new Replies(link.signal)
    this.#items = new ClaudeItems(link.items, this.#memory.tasks)
  }

  get hasBackgroundTasks(): boolean {
    return Boolean(this.#memory.running?.length)
  }

  get memory(): Memory {
    return { ...this.#memory, tasks: this.#items.tasks }
  }

  async open(): Promise<void> {
    const { args, resumeId } = this.#link.start
    const said = greeting.parse(await this.#control({ subtype: 'initialize' }))
    const { commands, account, current_permission_mode: permissionMode } = said
    const models = said.models.map(({ value: id, displayName: label, description }) => ({ id, label, description }))
    this.#memory.models = said.models.map(({ value, resolvedModel }) => [value, resolvedModel])
    this.#link.offers({ commands, models, permissionModes: modesFor(args, permissionMode), permissionMode })
    this.#noteModel(flagValue(args, flagRules, ['--model']))
    if (resumeId !== undefined) this.#link.shows(resumeId)
    const hasNoLogin =
      account?.tokenSource === 'none' && (account.apiKeySource ?? account.subscriptionType ?? 'none') === 'none'
    if (hasNoLogin && account.apiProvider === 'firstParty') this.#link.isSignedOut()
    // It may ask its vendor to count, which no prompt should wait for.
    this.#askForContext().catch(() => undefined)
    this.#beginTally().catch(() => undefined)
  }

  receive(json: string): void {
    const raw = parseJson(json)
    const { data } = line.safeParse(raw)
    switch (data?.type) {
      case 'stream_event':
        return data.parent_tool_use_id ? undefined : this.#onStream(data.event)
      case 'assistant':
      case 'user':
        return this.#onMessage(data, raw)
      case 'system':
        this.#items.take(raw)
        return this.#onSystem(data)
      case 'result':
        return this.#onResult(data)
      case 'rate_limit_event':
        return this.#link.uses({ limits: limitsIn(data.rate_limit_info) })
      case 'command_lifecycle':
        return this.#onLifecycle(data)
      case 'control_request': {
        const ask = askOf(data.request_id, data.request)
        return ask ? this.#link.asks(ask) : this.#respond(data.request_id, { subtype: 'error', error: 'Unsupported' })
      }
      case 'control_cancel_request':
        return this.#link.withdraws(({ id }) => id === data.request_id)
      case 'control_response':
        // It echoes our own too, which tells the next core of an answer.
        this.#link.withdraws(({ id }) => id === data.response.request_id)
        return this.#replies.settle(data.response.request_id, data.response.response, data.response.error)
      case undefined:
    }
  }

  async send({ id: uuid, text: said, images }: ChatMessage): Promise<void> {
    const pictures = images.map(({ type, base64 }) => ({
      type: 'image',
      source: { type: 'base64', media_type: type, data: base64 },
    }))
    const content = images.length === 0 ? said : [...pictures, ...(said === '' ? [] : [{ type: 'text', text: said }])]
    this.#memory.sent.push({ id: uuid, text: said })
    this.#images.set(uuid, images.map(dataUrlOf))
    const message = { type: 'user', uuid, origin: { kind: 'human' }, message: { role: 'user', content } }
    await this.#replies.to(() => this.#link.write(message), uuid)
  }

  async interrupt(): Promise<void> {
    // If only a sub-agent is at work, no result follows.
    this.#memory.outcome = undefined
    await this.#control({ subtype: 'interrupt', cancel_queued: true })
  }

  async answer(ask: Ask, verdict: Verdict): Promise<void> {
    this.#respond(ask.id, { subtype: 'success', response: responseTo(ask, verdict) })
  }

  async choose({ model, permissionMode: mode }: ChatChoices): Promise<void> {
    if (model !== undefined) {
      await this.#control({ subtype: 'set_model', model })
      this.#link.uses({ model: this.#memory.models.find(([id]) => id === model)?.[1] ?? model })
    }
    this.#noteModel(model)
    if (mode === undefined) return
    await this.#control({ subtype: 'set_permission_mode', mode })
    this.#link.offers({ permissionMode: mode })
  }

  async rename(title: string): Promise<void> {
    await this.#control({ subtype: 'rename_session', title, source: 'host' })
  }

  #control(request: object): Promise<unknown> {
    return this.#replies.to((request_id) => this.#link.write({ type: 'control_request', request_id, request }))
  }

  #respond(request_id: string, response: object): void {
    this.#link.write({ type: 'control_response', response: { request_id, ...response } })
  }

  /** Otherwise it says these only in a turn. */
  async #askForContext(): Promise<void> {
    const { model, totalTokens, maxTokens } = context.parse(await this.#control({ subtype: 'get_context_usage' }))
    if (this.#memory.resolvedModel !== undefined) return
    this.#noteModel(this.#memory.model ?? model)
    this.#link.uses({ model, contextTokens: totalTokens, contextWindow: maxTokens })
  }

  /** A resumed conversation's total begins with what it had cost before. */
  async #beginTally(): Promise<void> {
    const isNew = this.#link.start.resumeId === undefined
    const opening = isNew ? 0 : openingTotal(await this.#control({ subtype: 'get_usage' }))
    if (!this.#memory.tally) this.#count(opening, false)
  }

  #count(totalUsd: number, isGuess: boolean): void {
    this.#memory.tally = withTotal(this.#memory.tally, totalUsd, isGuess)
    this.#link.uses({ cost: this.#memory.tally.cost })
  }

  #onLifecycle({ command_uuid: id, state }: Line<'command_lifecycle'>): void {
    if (state === 'started') return this.#took(id)
    if (state === 'cancelled') this.#forget(id)
    this.#replies.settle(id)
  }

  #forget(id: string): void {
    this.#memory.sent = this.#memory.sent.filter((one) => one.id !== id)
    this.#images.delete(id)
  }

  #took(id: string): void {
    const sent = this.#memory.sent.find((one) => one.id === id)
    if (sent && !this.#link.items.get(id))
      this.#link.items.put(promptItem(id, sent.text, this.#images.get(id) ?? [], Date.now()))
    this.#forget(id)
    this.#replies.settle(id)
    this.#link.took(id)
  }

  /** Several ids can stand for one model, so the one that was chosen stays while it fits. */
  #noteModel(name: string | undefined): void {
    const { models, model: chosen } = this.#memory
    if (name === undefined) return
    const fitting = models.filter((names) => names.includes(name)).map(([id]) => id)
    const model = (this.#memory.model = [name, chosen].find((id = '') => fitting.includes(id)) ?? fitting[0] ?? name)
    this.#link.offers({ model })
  }

  #onStream({ type, index, message, delta }: Line<'stream_event'>['event']): void {
    const { items } = this.#link
    if (message) this.#memory.streaming = { messageId: message.id }
    const { streaming } = this.#memory
    if (streaming && type === 'content_block_start') streaming.index = index
    const added = delta?.text ?? delta?.thinking
    if (!streaming || !added) return
    const id = blockId(streaming.messageId, index)
    if (items.get(id)) items.add(id, added)
    else items.put({ id, type: delta?.text ? 'reply' : 'thinking', text: added, at: Date.now(), unfinished: true })
  }

  #onMessage(
    { type, uuid, message, error, parent_tool_use_id: parent }: Line<'assistant' | 'user'>,
    raw: unknown,
  ): void {
    const { messageId = '', index } = this.#memory.streaming ?? {}
    const isStreamed = messageId === message.id && index !== undefined
    this.#items.take(raw, isStreamed ? blockId(messageId, index) : null)
    if (type === 'user') return this.#took(uuid)
    if (error === 'authentication_failed') this.#link.isSignedOut()
    if (message.usage === undefined || parent || message.model === '<synthetic>') return
    this.#link.uses({ contextTokens: message.usage })
  }

  #onSystem({ subtype, session_id, state, model, permissionMode, ...rest }: Line<'system'>): void {
    if (permissionMode !== undefined) this.#link.offers({ permissionMode })
    if (subtype === 'task_notification') this.#items.finish(rest.tool_use_id ?? '', rest.status ?? '', rest.summary)
    const { running = [] } = this.#memory
    if (subtype === 'task_started') this.#memory.running = [...running, rest.task_id ?? '']
    if (subtype === 'task_notification') this.#memory.running = running.filter((id) => id !== rest.task_id)
    if (subtype === 'compact_boundary') this.#link.uses({ contextTokens: null })
    if (subtype === 'api_retry')
      this.#link.retries(['API error', rest.error_status, rest.error].filter(Boolean).join(' '))
    if (subtype === 'init') {
      if (session_id !== undefined) this.#link.shows(session_id)
      this.#noteModel((this.#memory.resolvedModel = model))
      this.#link.uses({ model })
      this.#link.turnBegan()
    }
    if (subtype !== 'session_state_changed') return
    this.#memory.statesItself = true
    if (state === 'idle') this.#endTurn()
    else this.#link.turnBegan()
  }

  #onResult({ is_error, terminal_reason, result, errors, total_cost_usd, modelUsage }: Line<'result'>): void {
    const error = result || errors?.join(' ') || 'Claude Code did not say why.'
    const isAborted = terminal_reason?.startsWith('aborted')
    this.#memory.outcome = isAborted
      ? { outcome: 'interrupted' }
      : is_error
        ? { outcome: 'failed', error }
        : { outcome: 'done' }
    const contextWindow = modelUsage?.[this.#memory.resolvedModel ?? '']?.contextWindow
    this.#link.uses({ contextWindow })
    const isGuess = Object.values(modelUsage ?? {}).some(({ costBasis }) => costBasis === 'unknown')
    if (total_cost_usd !== undefined) this.#count(total_cost_usd, isGuess)
    if (!this.#memory.statesItself) this.#endTurn()
  }

  #endTurn(): void {
    const { outcome = { outcome: 'interrupted' } } = this.#memory
    this.#memory.outcome = undefined
    this.#link.turnEnded(outcome)
  }
}
