import { pieceOf } from '../conversations/chat/item-text.ts'
import { wholeItemOf, type ItemsScope } from '../panes/shown-items.ts'
import type { Operation } from './operation.ts'

export const chatText: Operation<'chatText', keyof ItemsScope> = async (context, { target, id, from = 0 }) =>
  pieceOf(await wholeItemOf(context, target, id), from)
