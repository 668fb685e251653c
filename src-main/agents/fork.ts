import type { OneShot } from './titles.ts'

export interface ForkRequest {
  /** The parent's. */
  sessionId: string
  /** The fork's own, in place of the one that it would carry over. */
  title: string
  /** Whether it is to work in another folder than its parent. */
  isElsewhere: boolean
  /** For the model, and hidden from the user. */
  note: string
}

/**
 * Has the agent save a fork that works in `run.cwd`, and returns its id. It calls no model, and leaves the parent as it is.
 * A pane then only resumes the fork, so no later start can fork again or write to the parent.
 */
export type AgentFork = (run: OneShot, request: ForkRequest) => Promise<string>
