import { stat } from 'node:fs/promises'
import { join } from 'node:path'
import { z } from 'zod'
import { parseJson } from '../../../../src-shared/json.ts'
import { SUB_AGENTS_READ } from '../../../conversations/chat/items.ts'
import { logPieces, MAX_LINE_BYTES } from '../../logs/json-lines.ts'
import { startOf } from '../../logs/log-reading.ts'
import type { ClaudeItems } from './records.ts'

const started = z.object({
  toolUseResult: z.object({ agentId: z.string().regex(/^[\w-]+$/) }),
  message: z.object({ content: z.tuple([z.object({ tool_use_id: z.string() })]) }),
})

/** A transcript's records, and then the last steps of its sub-agents, each of which has a log of its own beside it. */
export class TranscriptReader {
  readonly #items: ClaudeItems
  readonly #subAgents: { agentId: string; callId: string }[] = []

  constructor(items: ClaudeItems) {
    this.#items = items
  }

  readonly take = (record: unknown): void => {
    this.#items.take(record)
    const { data } = Object(Object(record).toolUseResult).agentId ? started.safeParse(record) : {}
    if (data) this.#subAgents.push({ agentId: data.toolUseResult.agentId, callId: data.message.content[0].tool_use_id })
  }

  async readSubAgents(transcript: string): Promise<void> {
    for (const { agentId, callId } of this.#subAgents.slice(-SUB_AGENTS_READ)) {
      const path = join(transcript.replace(/\.jsonl$/, ''), 'subagents', `agent-${agentId}.jsonl`)
      const stats = await stat(path).catch(() => undefined)
      for await (const { lines } of stats ? logPieces(path, MAX_LINE_BYTES, startOf(stats, 'end')) : []) {
        // As it comes live.
        for (const line of lines)
          this.#items.take({ ...Object(parseJson(line)), isSidechain: false, parent_tool_use_id: callId })
      }
    }
  }
}
