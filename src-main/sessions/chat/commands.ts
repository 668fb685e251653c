import type { SlashCommand } from '../../../src-shared/chat.ts'
import { CallsignError } from '../../../src-shared/errors.ts'
import { parseName } from '../../../src-shared/names.ts'
import type { ChatProgram } from './chat-program.ts'
import type { ChatScope } from './scope.ts'

/* The slash commands that Callsign carries out itself, so that they are the same for every agent. */

const OWN: SlashCommand[] = [
  { name: 'rename', description: 'Rename this conversation', argumentHint: '<name>' },
  { name: 'clear', description: 'Begin a new conversation. This one stays in history' },
]

export function withOwnCommands(agents: SlashCommand[]): SlashCommand[] {
  return [...OWN, ...agents.filter(({ name }) => !OWN.some((own) => own.name === name))]
}

/** Undefined for text that is the agent's to take. */
export function ownCommand(
  { paneId, records, transcript, state }: ChatScope,
  program: ChatProgram,
  text: string,
): (() => Promise<void>) | undefined {
  const [, name, rest = ''] = /^\s*\/(rename|clear|new|reset)(?:\s+([^]*))?$/.exec(text) ?? []
  if (name === 'rename') {
    return async () => {
      const offer = { text: parseName(rest), source: 'user' } as const
      records.store.transact(() => records.names.offer(records.panes.get(paneId).handle ?? '', offer))
      transcript.say('notice', `Renamed to ${offer.text}`)
    }
  }
  if (name === undefined) return undefined
  return async () => {
    if (rest.trim() !== '') throw new CallsignError('INVALID_INPUT', `/${name} takes nothing after it.`)
    // A message just before it may have been accepted, with its turn yet to show.
    const isAwaited = state.now.outbox?.some(({ stage, unsent }) => stage === 'accepted' && unsent === undefined)
    if (state.now.turn.underWay || program.run?.heard.isInTurn || isAwaited)
      throw new CallsignError('WOULD_LOSE_WORK', `/${name} would cut its turn off. Interrupt that first.`)
    await program.beginAfresh()
  }
}
