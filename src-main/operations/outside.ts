import { toFailure } from '../../src-shared/errors.ts'
import { AGENT_KINDS } from '../../src-shared/kinds.ts'
import { ADAPTERS } from '../agents/adapters.ts'
import { userEnvironment } from '../terminals/environment.ts'
import { resolveTarget, type Target } from '../workspace/targets.ts'
import { scopeOf, type Context } from './operation.ts'

function isDescribed(context: Context, target: string): boolean {
  try {
    const found = resolveTarget(scopeOf(context), target)
    return 'pane' in found || found.closed.directory !== undefined
  } catch (error) {
    return toFailure(error).code !== 'NOT_FOUND'
  }
}

/** As `resolveTarget`, and the id of a conversation that was made outside Callsign finds it in its agent's store. */
export async function anyTarget(context: Context, target: string): Promise<Target> {
  for (const kind of isDescribed(context, target) ? [] : AGENT_KINDS) {
    const saved = await ADAPTERS[kind].findSaved(target, userEnvironment(process.env)).catch(() => undefined)
    if (saved?.sessionId !== target) continue
    const { handle } = context.store.transact(() => context.names.observe(kind, saved, ''))
    await context.naming.incoming.check(handle)
  }
  return resolveTarget(scopeOf(context), target)
}
