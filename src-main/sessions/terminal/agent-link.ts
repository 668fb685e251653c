import { existsSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { ADAPTERS } from '../../agents/adapters.ts'
import type { OneShot } from '../../agents/naming.ts'
import type { AgentLink } from '../../conversations/agent-link.ts'
import type { ConversationRecord } from '../../conversations/conversations.ts'
import type { Settings } from '../../settings/settings.ts'
import { userEnvironment, withConfig } from '../../system/environment.ts'
import { homePaths } from '../../system/home.ts'
import { argumentsFor, findProgramFor } from '../launch/launch-plan.ts'
import type { LivePane } from './live-pane.ts'

/** Reaches a conversation's agent through its pane where that is better, and else through its CLI or its store. */
export class Agents implements AgentLink {
  readonly #home: string
  readonly #paneOf: (handle: string) => LivePane | undefined
  readonly #settings: Settings

  constructor(home: string, settings: Settings, paneOf: (handle: string) => LivePane | undefined) {
    this.#home = home
    this.#settings = settings
    this.#paneOf = paneOf
  }

  titleMaker(conversation: ConversationRecord): ReturnType<AgentLink['titleMaker']> {
    const { naming } = ADAPTERS[conversation.agent]
    const run = this.#oneShot(conversation, true)
    return (prompt, signal) => naming.generate({ ...run, signal }, prompt, conversation.sessionId)
  }

  titleWriter(conversation: ConversationRecord): ReturnType<AgentLink['titleWriter']> {
    const { handle, agent, sessionId = '' } = conversation
    const { naming } = ADAPTERS[agent]
    const run = this.#oneShot(conversation, naming.writesByCli)
    return async (title, signal) => {
      const wasTold = await this.#paneOf(handle)?.names?.tell({ sessionId, title }, signal)
      if (!wasTold) await naming.writeTitle({ ...run, signal }, sessionId, title)
    }
  }

  /** In the conversation's own folder and with its pane's environment, so that the same login and provider apply. */
  #oneShot({ handle, agent, setup, directory }: ConversationRecord, needsCli: boolean): Omit<OneShot, 'signal'> {
    const pane = this.#paneOf(handle)
    const user = withConfig(userEnvironment(process.env, pane?.typedAgents?.env ?? pane?.callerEnv), setup.env)
    const settings = this.#settings.read()
    const cwd =
      [directory, pane?.process?.cwd].find((folder) => folder !== undefined && existsSync(folder)) ?? homedir()
    const file = needsCli ? findProgramFor(settings, agent, cwd, user) : ''
    return {
      file,
      args: argumentsFor(settings, agent, setup.args),
      cwd,
      env: { ...user, PWD: cwd },
      folder: join(homePaths(this.#home).run, agent),
    }
  }
}
