import { z } from 'zod'
import {
  permissionAnswer,
  type AgentAnswers,
  type Announced,
  type Dialog,
  type MenuDialog,
  type Seen,
} from '../answers.ts'
import type { Ask } from '../chat.ts'
import { menuIn, squeezed } from '../menu.ts'
import { askOf, responseTo } from './chat/asks.ts'

/*
 * Its PermissionRequest hook waits beside the dialog, and the first answer wins. A sub-agent's dialog opens only once the
 * hook has returned, so that one is answered by its keys. The status message says which request is on the screen.
 */

const hookCall = z.object({
  tool_name: z.string(),
  tool_input: z.record(z.string(), z.unknown()),
  permission_suggestions: z.unknown().optional(),
})

interface Candidate {
  request: Announced
  call: z.infer<typeof hookCall>
  ask: Ask
}

/** A message is cut somewhere past this length. */
const WHOLE_MESSAGE_LENGTH = 200
const STOP_BACKGROUND_AGENTS = '\x18\x0b'.repeat(2)

const lettersOf = (name: string): string => name.toLowerCase().replace(/[^a-z0-9]/g, '')

function candidateOf(request: Announced): Candidate | [] {
  const { data: call } = hookCall.safeParse(request.call)
  const ask = call && askOf(request.key, { ...call, subtype: 'can_use_tool', input: call.tool_input })
  return call && ask ? { request, call, ask } : []
}

/** As in `approve Bash: ls`, `approve Web Search`, `approve plan` and `answer: Which one? (A · B)`. */
function isNamedBy(message: string, { call, ask }: Candidate): boolean {
  const isCut = message.length > WHOLE_MESSAGE_LENGTH
  const said = squeezed(isCut ? message.replace(/…$/, '') : message)
  if ('questions' in ask) {
    const first = squeezed(`answer: ${ask.questions[0]?.text}`)
    return said.startsWith(first) || (isCut && first.startsWith(said))
  }
  if (!ask.tool) return message === 'approve plan'
  const [, name, subject] = /^approve([^:]*)(?::(.*))?$/s.exec(said) ?? []
  const own = squeezed(ask.tool.subject)
  if (subject && own) return isCut ? own.startsWith(subject) : own === subject
  // An MCP tool may go by a title of its own, after its server's name.
  const [, server] = /^mcp__(.+?)__/.exec(call.tool_name) ?? []
  if (server !== undefined) return lettersOf(said).startsWith(`approve${lettersOf(server)}`)
  return name !== undefined && lettersOf(name) === lettersOf(call.tool_name)
}

function byKeys({ request, ask }: Candidate, screen: string): MenuDialog | [] {
  const menu = menuIn(screen)
  const no = menu?.labels.findIndex((label) => /^No\b/.test(label)) ?? -1
  if (menu?.labels[0] !== 'Yes' || no === -1 || 'questions' in ask) return []
  const wider = menu.labels.slice(1, no).map((text, index) => {
    const [label = '', description] = text.split(' · ')
    return { id: `always-${index + 1}`, label, description }
  })
  return { request, ask: { ...ask, wider }, menu, answerFor: (verdict) => permissionAnswer(wider, verdict, 'words') }
}

/** Of several that one message fits, such as searches. A wrong guess would be harmless only to a hook's request. */
function shownOn(screen: string, named: Candidate[]): Candidate[] {
  if (named.length < 2 || named.some(({ request }) => !request.courier)) return named
  const dialog = squeezed(screen.split(/^─{3}.*$/m).at(-1) ?? '')
  const isShown = (value: unknown): boolean => typeof value !== 'string' || dialog.includes(squeezed(value))
  return named.filter(({ call }) => Object.values(call.tool_input).every(isShown))
}

function dialogsFor(announced: Announced[], { screen, message = '' }: Seen): Dialog[] {
  const named = announced.flatMap(candidateOf).filter((candidate) => isNamedBy(message, candidate))
  return shownOn(screen, named).flatMap((candidate): Dialog | [] => {
    const { request, ask } = candidate
    return request.courier
      ? { request, ask, replyFor: (verdict) => responseTo(ask, verdict) }
      : byKeys(candidate, screen)
  })
}

export const claudeAnswers: AgentAnswers = {
  dialogsFor,
  announcedLate: /^(approve|answer)\b/,
  interrupt: {
    by: 'keys',
    // Esc leaves those running, and it says "working" for as long as they do.
    keysFor: ({ hasSubAgents }, presses) => (presses > 0 && hasSubAgents ? STOP_BACKGROUND_AGENTS : '\x1b'),
    handsPromptBack: true,
  },
}
