import { createSignal } from 'solid-js'
import type { Reporter } from '../embedded/launch-client.ts'
import type { PluginReport } from './adapter.ts'
import type { PluginReply } from './answers.ts'

/* The part of the plugin that tells of requests and answers them. It runs inside OpenCode. */

interface Pending {
  id: string
  sessionID: string
  tool?: { messageID: string; callID: string }
}

type Call = (input: object) => Promise<unknown>

/** Reads of `state` are reactive. */
export interface RequestsApi {
  state: {
    session: {
      get(id: string): { directory: string } | undefined
      permission(id: string): readonly Pending[]
      question(id: string): readonly Pending[]
    }
    part(messageId: string): readonly { callID?: string; state?: { status: string } }[]
  }
  client: { session: { abort: Call }; permission: { reply: Call }; question: { reply: Call; reject: Call } }
  event: { on(type: string, listener: (event: { properties: Pending }) => void): void }
}

/** It can ask a moment before it has the call's arguments. */
const CALL_LIMIT_MS = 2000

export class PluginRequests {
  readonly #api: RequestsApi
  readonly #rootOf: (sessionId: string) => string
  /** A sub-agent's request carries its own id, though the dialog is on its parent's screen. */
  readonly #askers = createSignal<string[]>([])
  /** Requests whose calls are still waited for. */
  readonly #fresh = createSignal<string[]>([])

  constructor(api: RequestsApi, rootOf: (sessionId: string) => string) {
    this.#api = api
    this.#rootOf = rootOf
    const [[askers, setAskers], [fresh, setFresh]] = [this.#askers, this.#fresh]
    for (const type of ['permission.asked', 'question.asked']) {
      api.event.on(type, ({ properties: { id, sessionID } }) => {
        setFresh([...fresh(), id])
        setTimeout(() => setFresh(fresh().filter((other) => other !== id)), CALL_LIMIT_MS).unref()
        setAskers([...new Set([...askers(), sessionID])])
      })
    }
  }

  /** The one whose dialog this conversation shows. */
  firstIn(root: string): PluginReport['request'] {
    const { permissions, questions } = this.#pendingIn(root)
    const request = permissions[0] ?? questions[0]
    if (!request) return undefined
    const { id: key, tool } = request
    const part =
      permissions[0] && tool && this.#api.state.part(tool.messageID).find(({ callID }) => callID === tool.callID)
    if (part?.state?.status === 'pending' && this.#fresh[0]().includes(key)) return undefined
    // A copy, since its store changes these in place.
    return { key, call: JSON.parse(JSON.stringify({ request, part })) }
  }

  /** Callsign learns the outcome of each from the next report. */
  async takeReplies(reporter: Reporter, shownRoot: () => string | undefined): Promise<never> {
    for (;;) {
      const [reply, root] = [(await reporter.nextReply()) as PluginReply | undefined, shownRoot()]
      if (reply && root !== undefined) await this.#act(reply, root).catch(() => undefined)
    }
  }

  async #act(reply: PluginReply, root: string): Promise<void> {
    const { client, state } = this.#api
    const about = ({ id, sessionID }: Pending): object => ({
      requestID: id,
      directory: state.session.get(sessionID)?.directory,
    })
    if (reply.do === 'interrupt') await client.session.abort({ sessionID: root })
    const { permissions, questions } = this.#pendingIn(root)
    if (reply.do === 'interrupt') {
      // Their dialogs would stay.
      await Promise.all([
        ...permissions.map((one) => client.permission.reply({ ...about(one), reply: 'reject' })),
        ...questions.map((one) => client.question.reject(about(one))),
      ])
      return
    }
    const request = [...permissions, ...questions].find(({ id }) => id === reply.requestId)
    if (!request) return
    const input = { ...about(request), ...reply.body }
    if (permissions.includes(request)) await client.permission.reply(input)
    else await (reply.path.endsWith('/reject') ? client.question.reject(input) : client.question.reply(input))
  }

  /** In the order of its own dialogs. */
  #pendingIn(root: string): { permissions: Pending[]; questions: Pending[] } {
    const { session } = this.#api.state
    const family = [...new Set([root, ...this.#askers[0]().filter((id) => this.#rootOf(id) === root)])].sort()
    return {
      permissions: family.flatMap((id) => session.permission(id)),
      questions: family.flatMap((id) => session.question(id)),
    }
  }
}
