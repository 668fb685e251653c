import { placesHolding } from '../conversations/chat/item-text.ts'
import { itemsOf, type ItemsScope } from '../panes/shown-items.ts'
import type { Operation } from './operation.ts'

export const findInChat: Operation<'findInChat', keyof ItemsScope> = async (context, { target, text }) => ({
  places: placesHolding(await itemsOf(context, target), text),
})
