import type { InputOf, OperationName, OutputOf } from '../../../src-shared/contract/operations.ts'
import type { AgentKind } from '../../../src-shared/kinds.ts'
import type { Pane } from '../../../src-shared/model.ts'
import { write, type Written } from '../../support/agent-stores.ts'
import type { Sandbox } from '../../support/sandbox.ts'
import type { ScriptedProgram } from '../../support/scripted-host.ts'
import { pass } from './clock.ts'

/* oxlint-disable no-control-regex */
const KEY = /\x1b\[200~([^]*?)\x1b\[201~|[^]/g
/** Ctrl+C, Ctrl+S and Ctrl+U. */
const EMPTYING_KEYS = ['\x03', '\x13', '\x15']
const READS_AFTER_MS = 10
const RULE = '─'.repeat(40)
const [SAVE_CURSOR, RESTORE_CURSOR] = ['\x1b7', '\x1b8']
const dim = (text: string) => `\x1b[2m${text}\x1b[m`

/** Each agent's input box. `text` ends where the cursor is. */
const INPUT_BOXES: Record<AgentKind, (text: string, isEmpty: boolean) => string> = {
  claude: (text) => `${dim('Claude Code')}\r\n${RULE}\r\n❯ ${text}\r\n${RULE}`,
  codex: (text, isEmpty) => `› ${text}${isEmpty ? dim('Ask Codex to do anything') : ''}\r\n`,
  opencode: (text) => `┃\r\n┃  ${text}\r\n┃\r\n┃  Build`,
}

type State = 'idle' | 'working' | 'blocked' | 'done' | 'error'

interface Core {
  box: Sandbox
  request<N extends OperationName>(op: N, input: InputOf<N>, caller?: string): Promise<OutputOf<N>>
  report(launch: string, payload: unknown): Promise<{ title?: string }>
  pane(id: string): Pane
  press(id: string, keys: string): void
}

interface Launch {
  paneId: string
  program: ScriptedProgram
  pid: number
  env: Record<string, string>
}

/** An agent with an input box, which saves its prompts and reports by the roads that the real one of its kind takes. */
export class ScriptedAgent {
  readonly id: string
  readonly program: ScriptedProgram
  readonly pid: number
  readonly secret: string
  /** What is in its input box. */
  input = ''
  /** Each line that Enter was pressed on. */
  readonly submitted: string[] = []
  /** The titles that its hooks were answered with. */
  readonly titlesGiven: string[] = []
  conversation: Written | undefined
  footer = ''
  onPaste: (() => void) | undefined
  /** In place of beginning a turn. */
  onPrompt: ((prompt: string) => void) | undefined
  readonly #core: Core
  readonly #kind: AgentKind
  #state: State = 'idle'
  #isNew = false
  #title = ''
  #unread: string[] | undefined

  constructor(core: Core, kind: AgentKind, { paneId, program, pid, env }: Launch) {
    this.#core = core
    this.#kind = kind
    this.id = paneId
    this.program = program
    this.pid = pid
    this.secret = env['CALLSIGN_LAUNCH']!
  }

  get pane() {
    return this.#core.pane(this.id)
  }

  async start(resumed?: Written) {
    this.program.onKeys = (keys) =>
      this.#unread ? this.#unread.push(keys) : setTimeout(() => this.#read(keys), READS_AFTER_MS)
    this.draw()
    void this.#core.request('toolsListed', {}, this.id)
    this.#show(resumed)
    await this.become('idle')
    return this
  }

  draw() {
    const box = INPUT_BOXES[this.#kind](this.input.replaceAll('\r', ' ') + SAVE_CURSOR, this.input === '')
    this.program.print(`\x1b[?2004h\x1b[H\x1b[2J${box}\r\n${this.footer}${RESTORE_CURSOR}`)
  }

  /** It lets no time pass. */
  say(state: State, message = '') {
    this.#state = state
    if (this.#kind === 'opencode') return this.#reportByPlugin(message)
    const app = this.#kind === 'claude' ? 'claude-code' : 'codex'
    this.program.print(`\x1b]7501;state=${state}:app=${app}:msg=${btoa(message)}\x07`)
  }

  async become(state: State, message?: string) {
    this.say(state, message)
    await pass(1500)
  }

  /** As by /resume, or with no conversation by /clear. */
  async turnTo(conversation?: Written) {
    this.#show(conversation)
    await pass(1500)
  }

  /** A whole turn, on a person's prompt. */
  async takeTurn(prompt: string) {
    this.#core.press(this.id, `${prompt}\r`)
    await pass(100)
    await this.become('done')
  }

  /** It reads no key until the function that this returns is called. */
  stall() {
    const unread: string[] = (this.#unread = [])
    return () => {
      this.#unread = undefined
      this.#read(unread.join(''))
    }
  }

  /** Claude Code has an id from the start. The others are played as having one from the first prompt. */
  #show(conversation: Written | undefined) {
    const { box } = this.#core
    this.conversation = conversation ?? (this.#kind === 'claude' ? write.claude(box, { said: [] }) : undefined)
    this.#isNew = false
    this.#identify('SessionStart')
  }

  #identify(hook: 'SessionStart' | 'UserPromptSubmit') {
    const sessionId = this.conversation?.sessionId
    if (this.#kind === 'opencode') this.#reportByPlugin()
    if (this.#kind === 'codex' && sessionId) this.program.print(`\x1b]0;${sessionId} | ${this.#title}\x07`)
    if (this.#kind !== 'claude') return
    this.#report({ pid: this.pid, entrypoint: 'cli', event: { session_id: sessionId, hook_event_name: hook } })
  }

  #reportByPlugin(error?: string) {
    const ended = { done: { outcome: 'done' }, error: { outcome: 'failed', error } }[this.#state as string]
    const shown = { sessionId: this.conversation?.sessionId, isNew: this.#isNew }
    this.#report({ pid: this.pid, ...shown, state: ended ? 'idle' : this.#state, ended, menuOpen: false })
  }

  #report(payload: object) {
    void this.#core.report(this.secret, payload).then(({ title }) => {
      if (title !== undefined) this.titlesGiven.push(title)
    })
  }

  #read(keys: string) {
    for (const [key, pasted] of keys.matchAll(KEY)) {
      if (key === '\r') this.#enter()
      else if (EMPTYING_KEYS.includes(key)) this.input = ''
      else this.input += pasted ?? key
      if (pasted !== undefined) this.onPaste?.()
    }
    this.draw()
  }

  #enter() {
    const line = this.input
    this.input = ''
    this.submitted.push(line)
    if (line.startsWith('/rename ')) {
      this.#title = line.slice('/rename '.length)
      this.#identify('SessionStart')
    }
    if (line === '' || line.startsWith('/')) return
    if (this.onPrompt) return this.onPrompt(line)
    this.#isNew ||= !this.conversation
    this.conversation ??= write[this.#kind](this.#core.box, { said: [] })
    this.conversation.say(line, 'On it.')
    this.#identify('UserPromptSubmit')
    this.say('working')
  }
}
