import { PAGE_ITEMS } from '../../src-shared/chat.ts'
import { bestMatch } from '../conversations/chat/item-text.ts'
import { itemsOf, type ItemsScope } from '../panes/shown-items.ts'
import type { Operation } from './operation.ts'

const BEFORE_MATCH = 10

export const transcript: Operation<'transcript', keyof ItemsScope> = async (
  context,
  { target, from: asked, query = '' },
) => {
  const items = await itemsOf(context, target)
  const [total, match] = [items.length, bestMatch(items, query)]
  const from = Math.min(asked ?? Math.max(0, Math.min(total - PAGE_ITEMS, (match ?? Infinity) - BEFORE_MATCH)), total)
  return { items: items.slice(from, from + PAGE_ITEMS), from, total, match }
}
