import { setTimeout as sleep } from 'node:timers/promises'
import type { TypingScope } from './typing.ts'

const FOOTER_LINES = 2
const LOOK_AGAIN_MS = 250
const DRAFT = 'It has a draft.'

/** See `Session.whyAwake`. */
export async function whyAwake({ state, terminal, program }: TypingScope): Promise<string | undefined> {
  const { watcher } = program.agent ?? {}
  const [{ drafts }, { usedAt }] = [terminal, state.now]
  if (!watcher?.screen) return 'Callsign cannot read its input box.'
  if (watcher.said.hasSubAgents || watcher.said.hasBackgroundTasks) return 'It has work running in the background.'
  if (drafts.mayBeRestored(watcher.screen)) return 'It may have a draft that was put aside with Ctrl+S.'
  // Keys that were pressed just before may have yet to be drawn. With any more, somebody is typing.
  for (; state.now.usedAt === usedAt; await sleep(LOOK_AGAIN_MS)) {
    const [{ text: footer }, area] = await Promise.all([terminal.capture(FOOTER_LINES), terminal.inputArea()])
    if (watcher.showsMenu(footer, area)) return 'It has a menu open.'
    if (watcher.screen.hidesBox?.(area)) return 'Its input box is out of sight, as under an editor.'
    const hasDraft = drafts.isIn(area, '', watcher.screen)
    if (hasDraft !== undefined) return hasDraft ? DRAFT : undefined
  }
  return DRAFT
}
