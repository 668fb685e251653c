import { readFile, rm, stat } from 'node:fs/promises'
import { basename, join } from 'node:path'
import { z } from 'zod'
import { parseJson } from '../../../src-shared/json.ts'
import { isAgentKind, type AgentKind } from '../../../src-shared/kinds.ts'
import { ADAPTERS } from '../../agents/adapters.ts'
import { usageFileName, usageFolder } from '../../agents/embedded/usage-file.ts'
import type { StatedUsage } from '../../conversations/usage.ts'
import type { Records } from '../../panes/records.ts'
import { userEnvironment, withConfig } from '../../system/environment.ts'
import { namesIn } from '../../system/files.ts'
import { logError } from '../../system/log.ts'
import type { AgentLaunch } from '../launch/agent-plans.ts'
import { costInStore, saveUsageOf } from '../run-usage.ts'

const entries = z.record(z.string(), z.unknown())

export function usageFileOf(home: string, { agent, secret }: AgentLaunch): string {
  return join(usageFolder(home), usageFileName(agent, secret))
}

/** By session id. Undefined while it is missing or half written. */
export async function readUsageFile(agent: AgentKind, path: string): Promise<Map<string, StatedUsage> | undefined> {
  const { data } = entries.safeParse(parseJson(await readFile(path, 'utf8').catch(() => '')))
  const read = Object.entries(data ?? {}).flatMap(([sessionId, entry]) => {
    const stated = ADAPTERS[agent].usage?.readEntry?.(entry)
    return stated ? [[sessionId, stated] as const] : []
  })
  return data && new Map(read)
}

async function takeLeftFile(records: Records, path: string): Promise<void> {
  const [agent = ''] = basename(path).split('.')
  if (!isAgentKind(agent)) return
  const { mtimeMs } = await stat(path)
  for (const [sessionId, entry] of (await readUsageFile(agent, path)) ?? []) {
    const conversation = records.store.isOpen && records.names.findSession(agent, sessionId)
    if (!conversation) continue
    const { cost = entry.cost } = await costInStore(
      agent,
      sessionId,
      withConfig(userEnvironment(process.env), conversation.setup.env),
    )
    const hasGoneOn = conversation.updatedAt > mtimeMs
    saveUsageOf(records, agent, { sessionId, stated: hasGoneOn ? { cost } : { ...entry, cost } })
  }
  if (records.store.isOpen) await rm(path)
}

/** Those of agents that ended with no core to see it, as when the machine was shut down after Quit. */
export async function takeLeftUsageFiles(home: string, records: Records, running: AgentLaunch[]): Promise<void> {
  const inUse = new Set(running.map((launch) => usageFileOf(home, launch)))
  try {
    const paths = (await namesIn(usageFolder(home))).map((name) => join(usageFolder(home), name))
    for (const path of paths) if (!inUse.has(path)) await takeLeftFile(records, path)
  } catch (error) {
    logError('reading the usage of agents that have ended', error)
  }
}
