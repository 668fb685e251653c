import { existsSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import type { AgentKind } from '../../src-shared/kinds.ts'
import { ADAPTERS } from '../agents/adapters.ts'
import type { OneShot, OnTitleChange, TitleStore } from '../agents/naming.ts'
import { homePaths } from '../home.ts'
import type { AgentLink, TitleLog } from '../names/agent-link.ts'
import type { AgentSetup, ConversationRecord } from '../names/conversations.ts'
import { userEnvironment, withConfig } from '../terminals/environment.ts'
import { findProgramFor } from './launch-plan.ts'
import type { LivePane } from './live-pane.ts'

/** Reaches a conversation's agent through its pane where that is better, and else through its CLI or its store. */
export class Agents implements AgentLink {
  readonly #home: string
  readonly #paneOf: (handle: string) => LivePane | undefined
  readonly #stores = new Map<string, { titles: TitleStore; onChange?: OnTitleChange }>()

  constructor(home: string, paneOf: (handle: string) => LivePane | undefined) {
    this.#home = home
    this.#paneOf = paneOf
  }

  titleMaker(conversation: ConversationRecord): ReturnType<AgentLink['titleMaker']> {
    const { naming } = ADAPTERS[conversation.provider]
    const run = this.#oneShot(conversation, true)
    return (prompt, signal) => naming.generate({ ...run, signal }, prompt, conversation.sessionId)
  }

  titleWriter(conversation: ConversationRecord): ReturnType<AgentLink['titleWriter']> {
    const { handle, provider, sessionId = '' } = conversation
    const { naming } = ADAPTERS[provider]
    const run = this.#oneShot(conversation, naming.writesByCli)
    return async (title, signal) => {
      const wasTold = await this.#paneOf(handle)?.names?.tell({ sessionId, title }, signal)
      if (!wasTold) await naming.writeTitle({ ...run, signal }, sessionId, title)
    }
  }

  readTitles({ provider, setup, sessionId = '' }: ConversationRecord, since: number): Promise<TitleLog | undefined> {
    return this.#storeOf(provider, setup).titles.read(sessionId, since)
  }

  watchTitles(provider: AgentKind, setup: AgentSetup, onChange: OnTitleChange): void {
    const store = this.#storeOf(provider, setup)
    store.onChange = onChange
    store.titles.watch()
  }

  close(): void {
    for (const { titles } of this.#stores.values()) titles.close()
  }

  #storeOf(provider: AgentKind, setup: AgentSetup): { titles: TitleStore; onChange?: OnTitleChange } {
    const { naming, configVariables } = ADAPTERS[provider]
    const env = withConfig(userEnvironment(process.env), setup.env)
    const key = JSON.stringify([provider, ...configVariables.map((variable) => env[variable])])
    const store = this.#stores.get(key) ?? {
      titles: naming.openTitles(env, (sessionId, title) => this.#stores.get(key)?.onChange?.(sessionId, title)),
    }
    this.#stores.set(key, store)
    return store
  }

  /** In the conversation's own folder and with its pane's environment, so that the same login and provider apply. */
  #oneShot({ handle, provider, setup, directory }: ConversationRecord, needsCli: boolean): Omit<OneShot, 'signal'> {
    const pane = this.#paneOf(handle)
    const user = withConfig(userEnvironment(process.env, pane?.callerEnv), setup.env)
    const cwd =
      [directory, pane?.process?.cwd].find((folder) => folder !== undefined && existsSync(folder)) ?? homedir()
    const file = needsCli ? findProgramFor(provider, cwd, user) : ''
    return {
      file,
      args: setup.args,
      cwd,
      env: { ...user, PWD: cwd },
      folder: join(homePaths(this.#home).run, provider),
    }
  }
}
