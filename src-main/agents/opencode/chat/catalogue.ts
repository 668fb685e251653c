import { z } from 'zod'
import type { ChatOffer } from '../../../../src-shared/chat.ts'
import type { Server } from '../server.ts'

const description = z.string().optional()
const agents = z.array(z.object({ name: z.string(), description, mode: z.string(), hidden: z.boolean().nullish() }))
const commands = z.array(z.object({ name: z.string(), description }))
/** These two answers hold the user's keys too, which are left behind. */
const configured = z.object({ model: z.string().optional() })
const providers = z.object({
  providers: z.array(
    z.object({
      id: z.string(),
      name: z.string(),
      models: z.record(z.string(), z.object({ name: z.string(), limit: z.object({ context: z.number() }).optional() })),
    }),
  ),
})

export const COMPACT = 'compact'

/** Its agents stand for permission modes, and the first is its default. `windows` is by model. */
export async function readCatalogue(server: Server): Promise<{ offer: ChatOffer; windows: Record<string, number> }> {
  const [agentList, commandList, providerList, config] = await Promise.all(
    ['/agent', '/command', '/config/providers', '/config'].map((path) => server.call('GET', path)),
  )
  const models = providers.parse(providerList).providers.flatMap((provider) =>
    Object.entries(provider.models).map(([id, { name, limit }]) => {
      return { id: `${provider.id}/${id}`, label: name, description: provider.name, window: limit?.context ?? 0 }
    }),
  )
  const primary = agents.parse(agentList).filter(({ mode, hidden }) => mode !== 'subagent' && !hidden)
  return {
    offer: {
      model: configured.parse(config).model,
      models: models.map(({ window: _window, ...model }) => model),
      permissionModes: primary.map(({ name, description: about }) => {
        return { id: name, label: name.charAt(0).toUpperCase() + name.slice(1), description: about }
      }),
      commands: [
        { name: COMPACT, description: 'Summarise the conversation, to free context' },
        ...commands.parse(commandList),
      ],
    },
    windows: Object.fromEntries(models.map(({ id, window }) => [id, window])),
  }
}
