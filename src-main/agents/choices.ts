import type { Choice } from '../../src-shared/chat.ts'
import { CallsignError } from '../../src-shared/errors.ts'
import { KIND_LABELS, type AgentKind } from '../../src-shared/kinds.ts'
import type { PaneMode } from '../../src-shared/model.ts'
import type { AgentChat, ChatChoices } from './chat.ts'

const spelling = (text: string): string => text.toLowerCase().replace(/[\s-]/g, '')

function modeCalled(given: string, modes: Choice[]): Choice | undefined {
  return modes.find(({ id, label }) => [id, label].map(spelling).includes(spelling(given)))
}

/** By their ids. A mode may be given by its label too. It refuses what the agent would pass over without a word. */
export function resolveChoices(
  agent: AgentKind,
  { atStart }: AgentChat,
  { model, permissionMode }: ChatChoices,
  shownAs: PaneMode,
): ChatChoices {
  const label = KIND_LABELS[agent]
  if (model !== undefined && atStart.modelForm?.pattern.test(model) === false)
    throw new CallsignError('INVALID_INPUT', `${label} takes a model as ${atStart.modelForm.name}, and not "${model}".`)
  if (permissionMode === undefined) return { model }
  const mode = modeCalled(permissionMode, atStart.permissionModes)
  if (mode && shownAs === 'terminal' && atStart.chatOnlyModes?.includes(mode.id))
    throw new CallsignError('UNSUPPORTED', `${label} can start in the mode "${mode.label}" only as a chat.`)
  if (mode || atStart.hasOwnModes) return { model, permissionMode: mode?.id ?? permissionMode }
  const names = atStart.permissionModes.map((known) => known.label.toLowerCase().replaceAll(' ', '-'))
  const message = `${label} has no permission mode called "${permissionMode}". The choices are ${names.join(', ')}.`
  throw new CallsignError('INVALID_INPUT', message)
}
