import { UNKNOWN_FORMAT } from '../../conversations/history/agent-history.ts'
import type { LogPiece, LogPosition } from '../logs/json-lines.ts'
import type { LogFormat, Span, Survey } from '../logs/log-reading.ts'
import { rewindIdOf } from './lineage.ts'
import { directoryIn, eventIn, fitsEmptyRollout, kindOf, messageIn, metaIn } from './records.ts'

interface Own {
  hasMeta: boolean
  /** A prompt's turn is under way, as against a compaction's. */
  isAnswering: boolean
  hasPlan: boolean
}

/** Older versions rewind within the one file, by a record that takes back so many turns. */
function rollbackSurvey(): Survey {
  const prompts: number[] = []
  let spans: Span[] = []
  return {
    add(record, place) {
      const event = eventIn(record)
      if (messageIn(event)?.by === 'user') prompts.push(place)
      const [start] = event?.type === 'thread_rolled_back' ? prompts.splice(-event.num_turns) : []
      if (start !== undefined) spans = [...spans.filter(([earlier]) => earlier < start), [start, place]]
    },
    discarded: () => spans,
  }
}

export function rolloutFormat(path: string, pieces: (from?: LogPosition) => AsyncIterable<LogPiece>): LogFormat<Own> {
  return {
    pieces,
    wanted:
      /"(session_meta|turn_context|thread_settings_applied|UserMessage|AgentMessage|Plan|user_message|agent_message|output_text|task_complete|thread_rolled_back)"/,
    fitsEmptyLog: fitsEmptyRollout,
    mayRewind: (_progress, record) => kindOf(record) === 'thread_rolled_back',
    survey: rollbackSurvey,
    step(progress, record) {
      const meta = progress.hasMeta ? undefined : metaIn(record)
      if (meta) Object.assign(progress, { hasMeta: true, isNested: meta.isNested })
      if (meta && rewindIdOf(path)) progress.rewoundAt = meta.at ?? 0
      const directory = meta?.cwd ?? directoryIn(record)
      if (directory !== undefined) return void (progress.directory = directory)

      const event = eventIn(record)
      if (event?.type === 'task_complete') {
        if (progress.isAnswering) progress.failure = event.error?.message
        progress.isAnswering = progress.hasPlan = false
      }
      // A reply is recorded as it was shown, and again for the model. Only the second has a plan in its place, and only
      // the first tells a reply from a compaction's summary.
      if (event?.type === 'message' && progress.hasPlan) {
        progress.hasPlan = false
        return { by: 'agent', text: event.content, at: event.at }
      }
      const message = messageIn(event)
      if (event?.type === 'item_completed' && event.item.type === 'Plan') progress.hasPlan = true
      else if (event?.type === 'item_completed' && !message) progress.problem = UNKNOWN_FORMAT
      if (message?.by === 'user') Object.assign(progress, { isAnswering: true, hasPlan: false })
      return progress.hasPlan ? undefined : message
    },
  }
}
