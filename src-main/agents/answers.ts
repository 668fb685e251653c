import type { Choice } from '../../src-shared/chat.ts'
import type { Environment } from '../system/environment.ts'
import type { Ask, Verdict } from './chat.ts'
import type { Menu } from './menu.ts'

/** A request as the agent's hook or plugin gave it. Its dialog may be yet to open, or may have been answered by key. */
export interface Announced {
  key: string
  /** Any JSON. */
  call: unknown
  /** What waits to carry a reply to the agent. With none, its dialog takes only keys. */
  courier?: 'hook' | 'plugin'
  /** It can outlast its lead's turn. */
  isSubAgents?: boolean
}

/** What an agent in a terminal shows and says just now. */
export interface Seen {
  screen: string
  /** Of its status report. */
  message?: string
  /** It reports work beside its own turn. */
  hasSubAgents: boolean
  cwd: string
}

export interface MenuAnswer {
  /** Counting from 0. With none, Esc. */
  option?: number
  /** For the field that Tab opens on that option. */
  words?: string
  /** For a dialog that has no room for words. */
  thenPrompt?: string
}

interface ForRequest {
  request: Announced
  ask: Ask
}

export interface CourierDialog extends ForRequest {
  /** Any JSON, for its courier. */
  replyFor(verdict: Verdict): unknown
}

export interface MenuDialog extends ForRequest {
  menu: Menu
  /** Keys go to a field in it, and not to its menu. */
  isEditing?: boolean
  answerFor(verdict: Verdict): MenuAnswer
}

/** For a menu that has the plain yes, then each of `wider`, and then the refusal. */
export function permissionAnswer(wider: Choice[], verdict: Verdict, reasonAs: 'words' | 'thenPrompt'): MenuAnswer {
  if (verdict.type === 'allow') return { option: wider.findIndex(({ id }) => id === verdict.wider) + 1 }
  return { option: wider.length + 1, [reasonAs]: verdict.type === 'deny' ? verdict.reason : undefined }
}

export type Dialog = CourierDialog | MenuDialog

/** How what an agent asks in its terminal is read and answered from outside, and how its turn is ended. */
export interface AgentAnswers {
  /** Each of these that may be the one in the open dialog. If they differ, that is not known. */
  dialogsFor(announced: Announced[], seen: Seen): Dialog[]
  /** Matches the status message of a dialog that opens before its request is announced. */
  announcedLate?: RegExp
  /** For a dialog that it opens once its turn has ended, and counts as being idle. */
  findAfterTurn?(screen: string, sessionId: string, env: Environment): Promise<Announced | undefined>
  interrupt:
    | { by: 'plugin'; reply: unknown }
    /** `presses` have been made already, to no avail. It gives none where another would do harm. */
    | { by: 'keys'; keysFor(seen: Seen, presses: number): string | undefined; handsPromptBack?: true }
}
