import { writeFile } from 'node:fs/promises'
import { createEffect } from 'solid-js'
import { resolveHome } from '../../../src-client/address.ts'
import { LAUNCH_VARIABLE } from '../embedded/launch-client.ts'
import { usageFileName, usageFolder } from '../embedded/usage-file.ts'
import { contextTokensOf, type CountedMessage } from './context.ts'
import type { PluginEntry } from './usage.ts'

/* A part of the plugin, which runs inside OpenCode. */

/** The part of OpenCode's state that is used here. Reads of it are reactive. */
export interface UsageState {
  provider: readonly {
    id: string
    name: string
    models: Record<string, { name: string; limit?: { context?: number } } | undefined>
  }[]
  session: {
    get(id: string): { cost?: number; revert?: { messageID: string } } | undefined
    messages(id: string): readonly (CountedMessage & { id: string; model?: { providerID: string; modelID: string } })[]
  }
}

/** With what stands under its input box while the model is that of the last prompt. */
type Entry = PluginEntry & { promptedModelLabel?: string }

function entryOf({ provider, session }: UsageState, sessionId: string): Entry | undefined {
  const { cost, revert } = session.get(sessionId) ?? {}
  const loaded = session.messages(sessionId)
  if (loaded.length === 0) return undefined
  // Those that have been undone stay until the next prompt.
  const replies = loaded.filter(({ id, role }) => role === 'assistant' && (!revert || id < revert.messageID))
  const { providerID, modelID = '' } = replies.findLast(({ summary }) => summary !== true) ?? {}
  const prompted = loaded.findLast(({ role }) => role === 'user')?.model
  const maker = provider.find(({ id }) => id === prompted?.providerID)
  return {
    promptedModelLabel: maker && `${maker.models[prompted?.modelID ?? '']?.name} ${maker.name}`,
    model: providerID && `${providerID}/${modelID}`,
    contextTokens: replies.map(contextTokensOf).findLast((tokens) => tokens !== undefined) ?? null,
    contextWindow: provider.find(({ id }) => id === providerID)?.models[modelID]?.limit?.context,
    cost,
  }
}

/** Keeps the figures of the conversation on screen in the launch's file. Call it inside a reactive root. */
export function keepUsage(state: UsageState, shownId: () => string | undefined): void {
  const path = `${usageFolder(resolveHome())}/${usageFileName('opencode', process.env[LAUNCH_VARIABLE] ?? '')}`
  const entries: Record<string, Entry> = {}
  let written = JSON.stringify(entries)
  let writing = Promise.resolve()
  createEffect(() => {
    try {
      const sessionId = shownId() ?? ''
      const entry = sessionId && entryOf(state, sessionId)
      if (entry) entries[sessionId] = entry
    } catch {
      // Another version's state must not take the rest of the plugin down.
    }
    const text = JSON.stringify(entries)
    if (text === written) return
    written = text
    writing = writing.then(() => writeFile(path, text, { mode: 0o600 })).catch(() => undefined)
  })
}
