import type { ChatItem } from '../../src-shared/chat.ts'
import { CallsignError } from '../../src-shared/errors.ts'
import type { WholeItem } from '../conversations/chat/items.ts'
import type { History } from '../conversations/history/history.ts'
import type { Chat } from './chat.ts'
import type { PaneSessions } from './pane-sessions.ts'
import type { Targets } from './targets.ts'

/* The items of any conversation: its chat's if it is open in one, and else those in its agent's store. */

export interface ItemsScope {
  history: History
  sessions: PaneSessions
  targets: Targets
}

async function chatShowing({ sessions, targets }: ItemsScope, target: string): Promise<Chat | undefined> {
  const found = await targets.any(target)
  return 'pane' in found ? sessions.get(found.pane.id).chat : undefined
}

export async function itemsOf(scope: ItemsScope, target: string): Promise<readonly ChatItem[]> {
  const chat = await chatShowing(scope, target)
  return chat ? chat.items() : scope.history.items(await scope.targets.savedConversation(target), 'preview')
}

export async function wholeItemOf(scope: ItemsScope, target: string, id: string): Promise<WholeItem> {
  const live = (await chatShowing(scope, target))?.item(id)
  const isWhole = live && !live.cut && live.images === undefined
  const item = isWhole
    ? live
    : ((await scope.history.wholeItem(await scope.targets.savedConversation(target), id)) ?? live)
  if (!item) throw new CallsignError('NOT_FOUND', 'The conversation no longer has that message.')
  return item
}
