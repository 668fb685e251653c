import { join } from 'node:path'
import { z } from 'zod'
import type { ChatOffer, Choice } from '../../../../src-shared/chat.ts'
import type { Environment } from '../../../system/environment.ts'
import { readJsonc } from '../../../system/files.ts'
import type { ChatChoices, ChatStart, StartChoices, TerminalTraces } from '../../chat.ts'
import { configFolder } from '../../config-folder.ts'
import { flagValue, withFlag } from '../../flags.ts'
import { choicesOf } from '../database.ts'
import { flagRules } from '../flags.ts'

/*
 * Its terminal saves its agent and model only with a prompt. Until then they are known only by the labels under its
 * input box, as in "Plan · GPT-5 OpenAI", which its server's catalogue turns into ids.
 */

const MODEL_FLAGS = ['--model', '-m']
const MODEL_ID = /^[^\s/]+\/\S+$/
/** A sidebar can follow, after a gap. */
const LABELS = /┃ +(\S+(?: \S+)*?) · (\S+(?: [^\s·]\S*)*)/

const picked = z.array(z.object({ providerID: z.string(), modelID: z.string() })).catch([])

/** The favourites in its own picker, and those last chosen there. */
function pickedModels(env: Environment): Choice[] {
  const state = readJsonc(join(configFolder(env, 'XDG_STATE_HOME', '.local', 'state'), 'opencode', 'model.json'))
  const models = [...picked.parse(state['favorite']), ...picked.parse(state['recent'])]
  return models.map(({ providerID, modelID }) => ({ id: `${providerID}/${modelID}`, label: modelID }))
}

export const atStart: StartChoices = {
  models: pickedModels,
  modelForm: { pattern: MODEL_ID, name: 'provider/model' },
  permissionModes: [
    { id: 'build', label: 'Build', description: 'Uses every tool, as far as its config allows' },
    { id: 'plan', label: 'Plan', description: 'Plans, and edits nothing' },
  ],
  hasOwnModes: true,
}

export function withChoices(args: string[], { model, permissionMode }: ChatChoices): string[] {
  const withModel = withFlag(args, flagRules, MODEL_FLAGS, MODEL_ID.test(model ?? '') ? model : undefined)
  return withFlag(withModel, flagRules, ['--agent'], permissionMode)
}

export async function terminalChoices({ sessionId, env, screen, given }: TerminalTraces): Promise<ChatChoices> {
  const boxEnd = screen.findLastIndex((row) => /^\s*╹/.test(row))
  const [, agent, model] = LABELS.exec(screen[boxEnd - 1] ?? '') ?? []
  if (agent !== undefined) return { permissionMode: agent.toLowerCase(), model }
  return given ?? (sessionId === undefined ? {} : choicesOf(sessionId, env))
}

/** What a chat starts with. `last` is what its conversation had. An agent that is not known is left for it to refuse. */
export function firstChoices(
  { args, choices }: ChatStart,
  { models, permissionModes }: ChatOffer,
  last: ChatChoices,
): ChatChoices {
  const labelled = models.find(({ label, description }) => `${label} ${description}` === choices.model)
  const agents = permissionModes.map(({ id }) => id)
  const given = flagValue(args, flagRules, ['--agent'])
  // With `--auto` that word follows its label.
  const isGiven = (id: string): boolean => [id, id.toLowerCase(), `${id.toLowerCase()} auto`].includes(given ?? '')
  return {
    model: labelled?.id ?? flagValue(args, flagRules, MODEL_FLAGS) ?? last.model,
    permissionMode: agents.find(isGiven) ?? given ?? agents.find((id) => id === last.permissionMode) ?? agents[0],
  }
}
