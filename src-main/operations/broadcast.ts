import type { OutputOf } from '../../src-shared/contract/operations.ts'
import { toFailure } from '../../src-shared/errors.ts'
import type { Pane } from '../../src-shared/model.ts'
import { requireSendable } from '../panes/session.ts'
import type { Operation } from './operation.ts'
import { send } from './send.ts'

type Result = OutputOf<'broadcast'>['results'][number]

/** One that fails does not keep the text from the others. A pane that is named twice gets it once. */
export const broadcast: Operation<'broadcast', 'caller' | 'sessions' | 'signal' | 'targets' | 'views'> = async (
  context,
  { targets, ...message },
) => {
  requireSendable(message)
  const sending = new Map<string, Promise<Pane>>()
  const sendTo = async (target: string): Promise<Result> => {
    try {
      const { id } = context.targets.pane(target)
      const sent = sending.get(id) ?? Promise.resolve(send(context, { ...message, target: id }))
      sending.set(id, sent)
      return { target, pane: await sent }
    } catch (error) {
      return { target, error: toFailure(error) }
    }
  }
  return { results: await Promise.all(targets.map(sendTo)) }
}
