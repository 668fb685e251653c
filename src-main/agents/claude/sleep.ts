import { z } from 'zod'
import { jsonLines, recordTime } from '../logs/json-lines.ts'
import type { AgentSleep } from '../sleep.ts'
import { lastModelIn } from './chat/modes.ts'
import { locateTranscript } from './transcripts.ts'

const SCHEDULING = /"(humanSchedule|scheduledFor|CronDelete|ScheduleWakeup)"/
/** There is one wake-up at a time, and it has no id. */
const WAKE_UP = 'wake-up'

const cron = z.object({
  timestamp: recordTime,
  toolUseResult: z.object({
    id: z.string(),
    humanSchedule: z.string(),
    recurring: z.boolean().optional(),
    nextFireAt: z.number().optional(),
    maxAgeMs: z.number().optional(),
  }),
})
const wakeUp = z.object({ toolUseResult: z.object({ scheduledFor: z.number() }) })
const calls = z.object({ message: z.object({ content: z.array(z.unknown()) }) })
const cancellation = z.union([
  z.object({ name: z.literal('CronDelete'), input: z.object({ id: z.string() }) }).transform(({ input }) => input.id),
  z.object({ name: z.literal('ScheduleWakeup'), input: z.object({ stop: z.literal(true) }) }).transform(() => WAKE_UP),
])
const statedModel = z.object({ model: z.string() })

/** As by /loop. Claude Code is idle until one is due, and only its transcript tells of them. */
async function hasScheduledPrompt(transcript: string): Promise<boolean> {
  const lastsUntil = new Map<string, number>()
  for await (const record of jsonLines(transcript, SCHEDULING)) {
    const [made, due] = [cron.safeParse(record).data, wakeUp.safeParse(record).data]
    if (due) lastsUntil.set(WAKE_UP, due.toolUseResult.scheduledFor)
    if (made) {
      const { id, recurring = true, nextFireAt = Infinity, maxAgeMs = Infinity } = made.toolUseResult
      lastsUntil.set(id, recurring ? made.timestamp + maxAgeMs : nextFireAt)
    }
    for (const call of calls.safeParse(record).data?.message.content ?? [])
      lastsUntil.delete(cancellation.safeParse(call).data ?? '')
  }
  return [...lastsUntil.values()].some((time) => time > Date.now())
}

export const claudeSleep: AgentSleep = {
  async backgroundWork({ sessionId, env }) {
    const path = await locateTranscript(sessionId, env)
    return path !== undefined && (await hasScheduledPrompt(path)) ? 'It has scheduled a prompt for later.' : undefined
  },

  /** Its transcript has a change of model only once a turn has followed. */
  async choicesToResume({ sessionId, env, usageEntry }, traced) {
    const [model, path] = [statedModel.safeParse(usageEntry).data?.model, await locateTranscript(sessionId, env)]
    if (model === undefined || path === undefined) return traced
    const isKeptByResume = traced.model === undefined && model === (await lastModelIn(path))
    return isKeptByResume ? traced : { ...traced, model }
  },
}
