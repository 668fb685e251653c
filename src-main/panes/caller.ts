import { CallsignError } from '../../src-shared/errors.ts'
import type { NameSource } from '../../src-shared/names.ts'
import type { Origin } from '../../src-shared/protocol.ts'
import { agentIn } from './content.ts'
import type { PaneRecord, PaneTable } from './pane-table.ts'

/** Whoever has asked for an operation: a person, a script or an agent, in a pane or outside. */
export class Caller {
  readonly isOverMcp: boolean
  readonly #panes: PaneTable
  readonly #paneId: string | undefined

  constructor(panes: PaneTable, { caller, overMcp = false }: Origin) {
    this.isOverMcp = overMcp
    this.#panes = panes
    this.#paneId = caller
  }

  get pane(): PaneRecord | undefined {
    return this.#paneId === undefined ? undefined : this.#panes.find(this.#paneId)
  }

  get isAgent(): boolean {
    const { pane } = this
    return this.isOverMcp || (pane !== undefined && agentIn(pane.content) !== undefined)
  }

  /** `startedBy` for its panes. A shell that an agent opened acts for that agent, or a loop in one would get round the limit. */
  get starter(): string | undefined {
    const { pane } = this
    return this.isAgent || pane?.startedBy !== undefined ? (pane?.id ?? 'mcp') : undefined
  }

  /** What an agent asks for is a suggestion, unless it says that the user asked. */
  sourceOf(intent: 'user' | 'suggest' | undefined): NameSource {
    return (intent ?? (this.isAgent ? 'suggest' : 'user')) === 'user' ? 'user' : 'agent'
  }

  /** An agent is working for as long as its tool call lasts. */
  refuseWaitOn(paneId: string): void {
    if (!this.isOverMcp || paneId !== this.#paneId) return
    throw new CallsignError('INVALID_INPUT', 'That is your own pane, and your turn cannot end while you wait for it.')
  }
}
