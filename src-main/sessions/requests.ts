import { EventEmitter } from 'node:events'
import type { Asking, ChatRequest, Choice } from '../../src-shared/chat.ts'
import { CallsignError } from '../../src-shared/errors.ts'
import type { Ask, Verdict } from '../agents/chat.ts'
import { toolText } from '../conversations/chat/item-text.ts'
import type { GivenAnswer } from '../panes/session.ts'

/** A question of Callsign's own, which stands between a pane and its agent. */
export type Gate = { text: string; choices: Choice[] } & ({ gate: 'trust'; folder: string } | { gate: 'sign-in' })

/** `answers` are to its first questions, since it is shown one at a time. */
export interface OpenRequest {
  id: string
  what: Ask | Gate
  answers: string[][]
}

export type Outcome = { ask: Ask; verdict: Verdict } | { gate: Gate; choice: string }

/** A pane goes to every window whenever it changes. The operation `request` has all of it. */
const ASKING_LENGTH = 16 * 1024

const [ALLOW, DENY] = [
  { id: 'allow', label: 'Allow' },
  { id: 'deny', label: 'Deny' },
]

function describe({ id, what, answers }: OpenRequest): ChatRequest {
  if ('gate' in what) return { id, kind: 'question', title: what.text, text: what.text, choices: what.choices }
  if ('title' in what) {
    const { title, tool, plan, wider } = what
    const text = [title, tool && toolText(tool), plan].filter(Boolean).join('\n')
    return { id, kind: 'permission', title, text, tool, plan, choices: [ALLOW, ...wider, DENY] }
  }
  const { text = '', options = [], multiple, takesText, isSecret } = what.questions[answers.length] ?? {}
  return {
    id: `${id}.${answers.length + 1}`,
    kind: 'question',
    title: text,
    text,
    choices: options.map((option, index) => ({ ...option, id: `option-${index + 1}` })),
    multiple: multiple || undefined,
    takesText: takesText || undefined,
    isSecret: isSecret || undefined,
  }
}

export function askingOf(request: ChatRequest | undefined): Asking | undefined {
  if (!request) return undefined
  const { title: _title, tool: _tool, plan: _plan, text, ...asking } = request
  return { ...asking, text: text.length > ASKING_LENGTH ? `${text.slice(0, ASKING_LENGTH)}… (cut short)` : text }
}

export function notAskingError(): CallsignError {
  return new CallsignError('NOT_ASKING', 'It is not asking anything.')
}

function choiceCalled({ choices }: ChatRequest, word: string): Choice {
  const all = choices.some(({ id }) => id === DENY.id) ? choices : [...choices, DENY]
  const byLabel = all.filter(({ label }) => label.toLowerCase() === word.toLowerCase())
  const found = all.find(({ id }) => id === word) ?? choices.find(({ label }) => label === word) ?? byLabel[0]
  const isAmbiguous = found?.id !== word && all.filter(({ label }) => label === found?.label).length > 1
  if (found && !isAmbiguous) return found
  const listed = all.map(({ id, label }) => (id === label.toLowerCase() ? id : `${id} (${label})`)).join(', ')
  throw new CallsignError(
    'INVALID_INPUT',
    `"${word}" is ${found ? 'the label of several' : 'not one'} of its choices: ${listed}.`,
  )
}

/** What an agent waits for a person to answer, first come first shown. */
export class Requests extends EventEmitter<{ change: [] }> {
  #open: OpenRequest[] = []
  #answering: OpenRequest | undefined

  get all(): OpenRequest[] {
    return this.#open
  }

  get shown(): ChatRequest | undefined {
    return this.#open[0] && describe(this.#open[0])
  }

  get asks(): Ask[] {
    return this.#open.flatMap(({ what }) => ('gate' in what ? [] : what))
  }

  replaceAll(open: OpenRequest[]): void {
    this.#open = open
    this.emit('change')
  }

  add(id: string, what: Ask | Gate): void {
    if (!this.#open.some((request) => request.id === id)) this.replaceAll([...this.#open, { id, what, answers: [] }])
  }

  withdraw(isGone: (ask: Ask) => boolean): void {
    const rest = this.#open.filter(({ what }) => 'gate' in what || !isGone(what))
    if (rest.length < this.#open.length) this.replaceAll(rest)
  }

  /** It stays open if `act` fails, and no second answer counts meanwhile. */
  async answer(given: GivenAnswer, act: (outcome: Outcome) => Promise<void>): Promise<void> {
    const [first, ...rest] = this.#open
    const shown = first && first !== this.#answering ? describe(first) : undefined
    if (!first || !shown) throw notAskingError()
    if (shown.id !== (given.request ?? shown.id))
      throw new CallsignError('NOT_ASKING', 'That request is over, and it now asks something else.')
    const outcome = outcomeOf(first, shown, given)
    if (Array.isArray(outcome)) return this.replaceAll([{ ...first, answers: outcome }, ...rest])
    this.#answering = first
    await act(outcome).finally(() => (this.#answering = undefined))
    this.replaceAll(this.#open.filter((request) => request !== first))
  }
}

/** Or else the answers so far, while it has more questions. */
function outcomeOf(
  { what, answers }: OpenRequest,
  shown: ChatRequest,
  { choices, text }: GivenAnswer,
): Outcome | string[][] {
  const refuse = (message: string): CallsignError => new CallsignError('INVALID_INPUT', message)
  const chosen = [...new Set(choices.map((word) => choiceCalled(shown, word)))]
  const [choice, words] = [chosen[0]?.id, text?.trim() || undefined]
  const isDenied = chosen.some(({ id }) => id === DENY.id)
  if (chosen.length > 1 && (!shown.multiple || isDenied)) throw refuse('It takes only one choice.')
  if (words !== undefined && !isDenied && !shown.takesText)
    throw refuse('It takes text only with "deny", as the reason.')
  if (choice === undefined && words === undefined)
    throw refuse(`Give one of its choices: ${shown.choices.map(({ label }) => label).join(', ')}.`)
  if ('gate' in what) return { gate: what, choice: choice ?? DENY.id }
  if (isDenied) return { ask: what, verdict: { type: 'deny', reason: words } }
  if ('title' in what) return { ask: what, verdict: { type: 'allow', wider: choice === ALLOW.id ? undefined : choice } }
  const all = [...answers, [...chosen.map(({ label }) => label), ...(words === undefined ? [] : [words])]]
  return all.length < what.questions.length ? all : { ask: what, verdict: { type: 'answers', answers: all } }
}
