import { join } from 'node:path'
import { messageOf } from '../../../src-shared/errors.ts'
import type { HistoryProblem } from '../../../src-shared/history.ts'
import { versionOf } from '../../files.ts'
import { shortHash } from '../../ids.ts'
import { FolderWatch } from '../../folder-watch.ts'
import { readLog, type LogFormat } from '../log-reading.ts'
import { LogTree } from '../log-tree.ts'
import type { AgentHistory } from '../store.ts'
import { metaIn, saidIn } from './records.ts'
import { codexFolder, ROLLOUT_FILE } from './rollouts.ts'
import { CodexTitles } from './titles.ts'

const format: LogFormat<{ lastReply: string }> = {
  wanted: /"(session_meta|UserMessage|AgentMessage|user_message|agent_message|output_text)"/,
  step(progress, record) {
    const meta = progress.directory === undefined ? metaIn(record) : undefined
    if (meta) Object.assign(progress, { directory: meta.cwd, isNested: meta.isNested })
    const said = saidIn(record)
    if (!said) return undefined
    // A reply is recorded twice: as it was shown, and as the model will be reminded of it.
    const [reply, before] = [said.by === 'agent' ? shortHash(said.text) : undefined, progress.lastReply]
    progress.lastReply = reply
    return reply !== undefined && reply === before ? undefined : said
  },
}

export const codexHistory: AgentHistory = {
  locate: codexFolder,
  pin: (env) => ({ CODEX_HOME: codexFolder(env) }),
  open({ env, checkpoints, changed }) {
    const sessionIdOf = (name: string): string | undefined => ROLLOUT_FILE.exec(name)?.[1]
    const trees = ['sessions', 'archived_sessions'].map((name, index) => {
      return new LogTree({ root: join(codexFolder(env), name), depth: 3, sessionIdOf, archived: index > 0 }, changed)
    })
    const titles = new CodexTitles(env, checkpoints)
    const openedAt = Date.now()
    const watch = new FolderWatch(changed)
    let indexVersion = ''
    return {
      async list(afresh) {
        watch.addWayTo(titles.indexPath)
        indexVersion = versionOf(titles.indexPath)
        const faults: HistoryProblem[] = []
        const index = await titles.index().catch((error: unknown) => {
          faults.push({ path: titles.indexPath, problem: messageOf(error) })
        })
        const listings = trees.map((tree) => tree.list(afresh))
        return {
          entries: listings
            .flatMap(({ entries }) => entries)
            .map((entry) => ({ ...entry, version: `${entry.version} ${index?.get(entry.sessionId)?.length ?? 0}` })),
          unreadable: [...faults, ...listings.flatMap(({ unreadable }) => unreadable)],
          unwatched: listings.flatMap(({ unwatched }) => unwatched),
        }
      },
      lookAgain(sessionId) {
        for (const tree of trees) tree.lookAgain(sessionId)
        if (versionOf(titles.indexPath) !== indexVersion) changed()
      },
      read({ key, changedAt }, before) {
        if (changedAt >= openedAt) titles.noteActive(key)
        return readLog(key, format, before)
      },
      titles: (sessionId, since, key) => titles.read(sessionId, since, key),
      close: () => [watch, ...trees].forEach((watcher) => watcher.close()),
    }
  },
}
