import { basename, dirname, join } from 'node:path'
import { readLog, type LogFormat } from '../log-reading.ts'
import { LogTree } from '../log-tree.ts'
import type { AgentHistory } from '../store.ts'
import { ClaudeTitles } from './titles.ts'
import { claudeFolder, noteDirectory, saidIn, transcriptEntry, type Home } from './transcripts.ts'

/** Sub-agents' logs lie in folders below, and older versions put them beside these as `agent-….jsonl`. */
const TRANSCRIPT_FILE = /^(?!agent-)([\w-]+)\.jsonl$/

function formatOf(path: string): LogFormat<Home> {
  const project = basename(dirname(path))
  return {
    wanted: /"type": ?"(user|assistant|queued_command)"/,
    step(progress, line) {
      const { data: record } = transcriptEntry.safeParse(line)
      if (!record) return undefined
      noteDirectory(progress, record.cwd, project)
      return saidIn(record)
    },
  }
}

export const claudeHistory: AgentHistory = {
  locate: claudeFolder,
  pin: (env) => ({ CLAUDE_CONFIG_DIR: claudeFolder(env) }),
  open({ env, checkpoints, changed }) {
    const root = join(claudeFolder(env), 'projects')
    const sessionIdOf = (name: string): string | undefined => TRANSCRIPT_FILE.exec(name)?.[1]
    const tree = new LogTree({ root, depth: 1, sessionIdOf, archived: false }, changed)
    const titles = new ClaudeTitles(env, checkpoints)
    return {
      list: async (afresh) => tree.list(afresh),
      lookAgain: (sessionId) => tree.lookAgain(sessionId),
      read: ({ key }, before) => readLog(key, formatOf(key), before),
      titles: (sessionId, _since, key) => titles.read(sessionId, key),
      close: () => tree.close(),
    }
  },
}
