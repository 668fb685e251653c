import type { Environment } from '../system/environment.ts'
import type { ChatChoices } from './chat.ts'

export interface IdleAgent {
  sessionId: string
  env: Environment
  /** What was left unfinished before this belongs to an earlier process. */
  launchedAt: number
}

interface IdleTerminal extends Pick<IdleAgent, 'sessionId' | 'env'> {
  /** What its mod or plugin has written of this conversation in the usage file, if anything. */
  usageEntry: unknown
}

/** What it takes to end an idle agent's process, and later resume it as it was. Each reason is a sentence. */
export interface AgentSleep {
  /** Work that has no process of its own, and would end with the agent's. */
  backgroundWork(agent: IdleAgent): Promise<string | undefined>
  /** `traced` is what a switch to a chat would carry over. Gives what to resume its terminal with, or why nothing would do. */
  choicesToResume(terminal: IdleTerminal, traced: ChatChoices): Promise<ChatChoices | { whyNot: string }>
}

export const SUB_AGENT_AT_WORK = 'A sub-agent of it is still working.'
