import { randomUUID } from 'node:crypto'
import { z } from 'zod'
import { version } from '../../../../package.json'
import type { ChatItem, SlashCommand, ToolCall } from '../../../../src-shared/chat.ts'
import { parseJson } from '../../../../src-shared/json.ts'
import type { ItemSink } from '../../../conversations/chat/item-list.ts'
import { dataUrlOf } from '../../../conversations/chat/items.ts'
import type { Ask, ChatChoices, ChatDriver, ChatLink, ChatMessage, Verdict } from '../../chat.ts'
import { Replies } from '../../replies.ts'
import { errorText } from '../records.ts'
import { limitsIn } from '../usage.ts'
import { threadOptions } from './arguments.ts'
import { askOf, PLAN_ASK, planAsk, resultFor } from './asks.ts'
import { endingOf, itemOf, todosOf } from './items.ts'
import { isPreset, modeOf, modesWith, PLAN, policyOf, READ_ONLY, SANDBOX_TYPES } from './modes.ts'

const text = z.string().nullish()
const failure = z.object({ message: errorText, codexErrorInfo: z.unknown().optional() })
const sandbox = z.object({ type: z.string() })
const settings = z.object({
  model: z.string(),
  effort: text,
  reasoningEffort: text,
  approvalPolicy: z.unknown(),
  approvalsReviewer: z.string().default('user'),
  activePermissionProfile: z.object({ id: z.string() }).nullish(),
  sandbox: sandbox.optional(),
  sandboxPolicy: sandbox.optional(),
  collaborationMode: z.object({ mode: z.string() }).nullish(),
})
const params = z.object({
  threadId: text,
  turnId: text,
  itemId: text,
  requestId: z.unknown().optional(),
  delta: text.catch(undefined),
  item: z
    .looseObject({
      id: z.string(),
      clientId: text,
      receiverThreadIds: z.array(z.string()).optional(),
      agentThreadId: text,
    })
    .optional(),
  turn: z.object({ id: z.string(), status: z.string(), error: failure.nullish() }).optional(),
  error: failure.nullish().catch(undefined),
  willRetry: z.boolean().optional(),
  threadSettings: settings.optional(),
  rateLimits: z.unknown().optional(),
  tokenUsage: z
    .object({ last: z.object({ totalTokens: z.number() }), modelContextWindow: z.number().nullish() })
    .optional(),
})
const rpc = z.object({
  id: z.union([z.string(), z.number()]).optional(),
  method: z.string().optional(),
  params: z.unknown().optional(),
  result: z.unknown().optional(),
  error: failure.optional(),
})
const thread = settings.extend({ thread: z.object({ id: z.string() }) })
const account = z.object({ account: z.unknown().optional(), requiresOpenaiAuth: z.boolean() })
const models = z.object({
  data: z.array(z.object({ model: z.string(), displayName: z.string(), description: z.string() })),
})

/** Its app server has none, so these stand for calls. */
const COMMANDS: SlashCommand[] = [
  { name: 'compact', description: 'Summarise the conversation, to free context' },
  { name: 'review', description: 'Review the uncommitted changes', argumentHint: '[instructions]' },
]
const STREAMED: Partial<Record<string, ChatItem['type']>> = {
  'item/agentMessage/delta': 'reply',
  'item/plan/delta': 'plan',
  'item/reasoning/summaryTextDelta': 'thinking',
  'item/commandExecution/outputDelta': 'tool',
}

interface Memory {
  threadId?: string
  turnId?: string
  model?: string
  effort?: string | null
  /** Those that have begun, whole, since a request for one does not say what it changes. */
  edits: Record<string, ToolCall>
  /** The plan that this turn has made. */
  plan?: string
  /** By a sub-agent's thread, the item that started it. */
  parents: Record<string, string>
}

/** `codex app-server`, as JSON-RPC on its stdio. */
export class CodexDriver implements ChatDriver {
  readonly memory: Memory
  readonly #link: ChatLink
  readonly #replies: Replies

  constructor(link: ChatLink, memory: unknown = { edits: {}, parents: {} }) {
    this.#link = link
    this.memory = memory as Memory
    this.#replies = new Replies(link.signal)
  }

  async open(): Promise<void> {
    const { start } = this.#link
    // It says how full the context is before it has answered a resume.
    this.memory.threadId = start.resumeId
    await this.#call('initialize', {
      clientInfo: { name: 'callsign', version },
      capabilities: { experimentalApi: true },
    })
    this.#link.write({ method: 'initialized' })
    const opened = thread.parse(
      await this.#call(start.resumeId ? 'thread/resume' : 'thread/start', threadOptions(start)),
    )
    this.memory.threadId = opened.thread.id
    this.#link.shows(opened.thread.id)
    this.#link.offers({ commands: COMMANDS })
    this.#noteSettings(opened)
    const { permissionMode } = start.choices
    if (permissionMode !== undefined) await this.#update({ collaborationMode: this.#collaboration(permissionMode) })
    const { data: login } = account.safeParse(await this.#call('account/read', {}).catch(() => undefined))
    if (login?.requiresOpenaiAuth && !login.account) this.#link.isSignedOut()
    // It may ask its vendor for these, which no prompt should wait for.
    this.#listModels().catch(() => undefined)
  }

  receive(line: string): void {
    const raw = parseJson(line)
    const { id, method, result, error, params: given } = rpc.safeParse(raw).data ?? {}
    if (method === undefined) return this.#replies.settle(String(id), result, error?.message)
    const { data = {} } = params.safeParse(given)
    if (id !== undefined) return this.#onRequest(id, raw, data)
    if (method === 'account/rateLimits/updated') return this.#link.uses({ limits: limitsIn(data.rateLimits) })
    if (method === 'serverRequest/resolved')
      return this.#link.withdraws((ask) => ask.id === JSON.stringify(data.requestId))
    if (method === 'item/started' || method === 'item/completed') return this.#onItem(data, method === 'item/completed')
    if (data.threadId === this.memory.threadId) this.#onOwnEvent(method, data, given)
  }

  async send({ id, text: said, images }: ChatMessage): Promise<void> {
    const { threadId } = this.memory
    const [, command, instructions] = /^\/(compact|review)(?:\s+([^]*\S))?\s*$/.exec(said) ?? []
    if (command === undefined) {
      const pictures = images.map((image) => ({ type: 'image', url: dataUrlOf(image) }))
      const input = [...(said === '' ? [] : [{ type: 'text', text: said }]), ...pictures]
      await this.#call('turn/start', { threadId, clientUserMessageId: id, input })
      return
    }
    const target = instructions ? { type: 'custom', instructions } : { type: 'uncommittedChanges' }
    await (command === 'compact'
      ? this.#call('thread/compact/start', { threadId })
      : this.#call('review/start', { threadId, target }))
    this.#link.took(id)
  }

  async interrupt(): Promise<void> {
    const { threadId, turnId } = this.memory
    if (turnId !== undefined) await this.#call('turn/interrupt', { threadId, turnId })
  }

  async answer(ask: Ask, verdict: Verdict): Promise<void> {
    // Its refusal has no room for a reason, so that joins the turn first.
    const reason = verdict.type === 'deny' ? verdict.reason : undefined
    if (reason !== undefined) await this.send({ id: randomUUID(), text: reason, images: [] })
    if (!ask.id.startsWith(PLAN_ASK))
      return this.#link.write({ id: parseJson(ask.id), result: resultFor(ask, verdict) })
    if (verdict.type !== 'allow') return
    await this.choose({ permissionMode: verdict.wider ?? READ_ONLY })
    await this.send({ id: randomUUID(), text: 'Implement the plan.', images: [] })
  }

  async choose({ model, permissionMode }: ChatChoices): Promise<void> {
    if (model !== undefined) await this.#update({ model })
    this.memory.model = model ?? this.memory.model
    // Any but a preset is offered only while it is in force.
    if (permissionMode === undefined || !isPreset(permissionMode)) return
    const policy = policyOf(permissionMode)
    await this.#update({
      approvalPolicy: policy.approval,
      approvalsReviewer: policy.reviewer,
      sandboxPolicy: { type: SANDBOX_TYPES[policy.sandbox] },
      collaborationMode: this.#collaboration(permissionMode),
    })
  }

  async rename(name: string): Promise<void> {
    await this.#call('thread/name/set', { threadId: this.memory.threadId, name })
  }

  #call(method: string, given: object): Promise<unknown> {
    return this.#replies.to((id) => this.#link.write({ id, method, params: given }))
  }

  #update(changes: object): Promise<unknown> {
    return this.#call('thread/settings/update', { threadId: this.memory.threadId, ...changes })
  }

  #collaboration(permissionMode: string | undefined): object {
    const own = { model: this.memory.model, reasoning_effort: this.memory.effort ?? null, developer_instructions: null }
    return { mode: permissionMode === PLAN ? PLAN : 'default', settings: own }
  }

  async #listModels(): Promise<void> {
    const { data } = models.parse(await this.#call('model/list', {}))
    this.#link.offers({
      models: data.map(({ model: id, displayName: label, description }) => ({ id, label, description })),
    })
  }

  #noteSettings(now: z.infer<typeof settings>): void {
    const { model, approvalPolicy, approvalsReviewer, collaborationMode } = now
    const [box] =
      Object.entries(SANDBOX_TYPES).find(([, type]) => type === (now.sandbox ?? now.sandboxPolicy)?.type) ?? []
    const permissionMode = modeOf({
      sandbox: box,
      profile: now.activePermissionProfile?.id,
      approval: approvalPolicy,
      reviewer: approvalsReviewer,
      isPlanning: collaborationMode?.mode === PLAN,
    })
    Object.assign(this.memory, { model, effort: now.reasoningEffort ?? now.effort })
    this.#link.offers({ model, permissionMode, permissionModes: modesWith(permissionMode) })
    this.#link.uses({ model })
  }

  #itemsOf(threadId: string | null | undefined): ItemSink {
    const { items } = this.#link
    return threadId === this.memory.threadId ? items : items.stepsOf(this.memory.parents[threadId ?? ''] ?? '')
  }

  #onRequest(id: string | number, raw: unknown, { itemId }: z.infer<typeof params>): void {
    const { start, items } = this.#link
    const ask = askOf(JSON.stringify(id), raw, this.memory.edits[itemId ?? ''], start.cwd)
    if (ask) return this.#link.asks(ask)
    this.#link.write({ id, error: { code: -32601, message: 'Callsign cannot show this request.' } })
    const refused = 'Codex asked for something that a chat cannot show, and was refused. Its terminal may be able to.'
    items.put({ id: randomUUID(), type: 'notice', text: refused, at: Date.now() })
  }

  #onItem({ threadId, item: raw }: z.infer<typeof params>, isOver: boolean): void {
    const [item, isOwn] = [itemOf(raw, Date.now(), isOver), threadId === this.memory.threadId]
    if (!raw || !item) return
    this.#itemsOf(threadId).put({ ...item, steps: this.#link.items.get(item.id)?.steps })
    if (item.tool?.kind === 'edit' && !isOver) this.memory.edits[item.id] = item.tool
    else delete this.memory.edits[item.id]
    if (isOwn && isOver && item.type === 'plan') this.memory.plan = item.text
    if (isOwn && raw.clientId) this.#link.took(raw.clientId)
    const children = item.tool?.kind === 'agent' ? [raw.receiverThreadIds ?? [], raw.agentThreadId ?? []].flat() : []
    for (const child of children) this.memory.parents[child] ??= this.memory.parents[threadId ?? ''] ?? item.id
  }

  #onOwnEvent(method: string, data: z.infer<typeof params>, given: unknown): void {
    const { items } = this.#link
    const { itemId, delta, turn, threadSettings, tokenUsage } = data
    const type = STREAMED[method]
    if (type && itemId && delta) {
      if (items.get(itemId)) items.add(itemId, delta)
      else if (type !== 'tool') items.put({ id: itemId, type, text: delta, at: Date.now(), unfinished: true })
    }
    if (method === 'item/reasoning/summaryPartAdded') items.add(itemId ?? '', '\n\n')
    const todos = method === 'turn/plan/updated' && todosOf(data.turnId ?? '', given)
    if (todos) items.put(todos)
    if (data.willRetry && data.error) this.#link.retries(data.error.message)
    if (threadSettings) this.#noteSettings(threadSettings)
    if (tokenUsage)
      this.#link.uses({
        contextTokens: tokenUsage.last.totalTokens,
        contextWindow: tokenUsage.modelContextWindow ?? undefined,
      })
    if (turn && method === 'turn/started') {
      this.memory.turnId = turn.id
      this.#link.turnBegan()
      this.#link.withdraws((ask) => ask.id.startsWith(PLAN_ASK))
    }
    if (turn && method === 'turn/completed') this.#endTurn(turn)
  }

  #endTurn({ id, status, error: cause }: NonNullable<z.infer<typeof params>['turn']>): void {
    const error = status === 'failed' ? (cause?.message ?? 'Codex did not say why.') : undefined
    const { plan } = this.memory
    Object.assign(this.memory, { turnId: undefined, plan: undefined })
    if (status !== 'completed') this.#link.items.put(endingOf(id, error, Date.now()))
    if (/"unauthorized"|:401\b/.test(JSON.stringify(cause?.codexErrorInfo ?? ''))) this.#link.isSignedOut()
    this.#link.turnEnded(
      error ? { outcome: 'failed', error } : { outcome: status === 'completed' ? 'done' : 'interrupted' },
    )
    if (plan !== undefined && status === 'completed') this.#link.asks(planAsk(id, plan))
  }
}
