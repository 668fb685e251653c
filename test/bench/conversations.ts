import { appendFileSync } from 'node:fs'
import { join } from 'node:path'
import type { AgentKind } from '../../src-shared/kinds.ts'
import { linesOf, write } from '../support/agent-stores.ts'
import type { Sandbox } from '../support/sandbox.ts'
import { prose } from './work.ts'

const PROJECTS = 60
const STORES = { claude: '.claude', codex: '.codex', opencode: '.local/share' }

export const toolOutput = (length: number) =>
  linesOf([{ type: 'user', message: { content: [{ type: 'tool_result', content: 'x'.repeat(length) }] } }])

interface Shape {
  messages: number
  words: number
  /** Of tool output in each log, which is most of a real one. */
  toolBytes: number
  home?: string
  /** Taken in turn. */
  kinds?: AgentKind[]
}

export function writeConversations(box: Sandbox, count: number, shape: Shape) {
  const { messages, words, toolBytes, home = box.home, kinds = ['claude', 'claude', 'codex'] } = shape
  const output = toolOutput(20_000).repeat(toolBytes / 20_000)
  for (let index = count; index > 0; index--) {
    const kind = kinds[index % kinds.length]!
    const said = Array.from({ length: messages }, () => prose(words))
    const [cwd, store] = [join(box.home, `project-${index % PROJECTS}`), join(home, STORES[kind])]
    const { path } = write[kind](box, { said, cwd, store, title: prose(4), at: Date.now() - index * 600_000 })
    if (kind !== 'opencode') appendFileSync(path, output)
  }
}
