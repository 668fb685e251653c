import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { toFailure } from '../../src-shared/errors.ts'
import type { Sandbox } from './sandbox.ts'

/*
 * Chats that ask what a test tells them to, at a small part of the cost of a real CLI. They speak a few lines of Claude
 * Code's stream-json, and test/agents takes the same road with the real ones.
 */

type Step =
  | { tool_name: string; input: object; permission_suggestions?: object[] }
  | { reply: string }
  | { error: string }
  /** It works until a file of this name is in the project. */
  | { until: string }

export const runs = (command: string): Step => ({
  tool_name: 'Bash',
  input: { command },
  permission_suggestions: [
    {
      type: 'addRules',
      behavior: 'allow',
      destination: 'session',
      rules: [{ toolName: 'Bash', ruleContent: command }],
    },
  ],
})

export const asks = (question: string, labels: string[], multiSelect = false): Step => ({
  tool_name: 'AskUserQuestion',
  input: { questions: [{ question, header: 'Choice', multiSelect, options: labels.map((label) => ({ label })) }] },
})

const PROGRAM = String.raw`#!/usr/bin/env node
const { appendFileSync, existsSync, mkdirSync } = require('node:fs')
const { randomUUID } = require('node:crypto')
if (!process.argv.includes('stream-json')) process.exit(1)
const [sessionId, cwd, { HOME, AGENT_NAME }] = [randomUUID(), process.cwd(), process.env]
const store = HOME + '/.claude/projects/' + cwd.replace(/[^a-z0-9]/gi, '-')
const say = (line) => console.log(JSON.stringify(line))
const note = (heard) => appendFileSync(HOME + '/heard-' + AGENT_NAME, JSON.stringify(heard) + '\n')
let [parentUuid, onAnswer] = [null]
function save(type, content, uuid = randomUUID()) {
  const record = { type, uuid, parentUuid, sessionId, cwd, timestamp: new Date(), message: { role: type, content } }
  mkdirSync(store, { recursive: true })
  appendFileSync(store + '/' + sessionId + '.jsonl', JSON.stringify(record) + '\n')
  parentUuid = uuid
  return record
}
async function turn({ uuid, message: { content } }) {
  const isScript = content.startsWith('[{')
  if (!isScript) note(content)
  save('user', content, uuid)
  say({ type: 'command_lifecycle', command_uuid: uuid, state: 'started' })
  say({ type: 'system', subtype: 'init', session_id: sessionId })
  for (const step of isScript ? JSON.parse(content) : [{ until: 'never' }]) {
    if (step.error) return say({ type: 'result', is_error: true, result: step.error })
    if (step.reply) say(save('assistant', [{ type: 'text', text: step.reply }]))
    while (step.until && !existsSync(step.until)) await new Promise((resolve) => setTimeout(resolve, 100))
    if (!step.tool_name) continue
    say({ type: 'control_request', request_id: randomUUID(), request: { subtype: 'can_use_tool', ...step } })
    const { behavior, message, updatedInput, updatedPermissions } = await new Promise((resolve) => (onAnswer = resolve))
    note(message ?? Object.values(updatedInput.answers ?? [updatedPermissions ? 'always' : behavior])[0])
  }
  say({ type: 'result', is_error: false })
}
require('node:readline').createInterface(process.stdin).on('close', process.exit).on('line', (json) => {
  const line = JSON.parse(json)
  if (line.type === 'user') turn(line)
  else if (line.type === 'control_response') onAnswer(line.response.response)
  else say({ type: 'control_response', response: { subtype: 'success', request_id: line.request_id, response: {} } })
})
`

/** Opens a chat that takes these steps, and returns once it has got as far as it can. */
export async function chatThat(
  box: Sandbox,
  name: string,
  steps: Step[],
  where: { cwd?: string; worktree?: string } = {},
) {
  box.write('data/settings.json', { naming: { generate: false } })
  if (!existsSync(join(box.bin, 'claude'))) box.write('bin/claude', PROGRAM, 0o755)
  const env = { ...box.env, AGENT_NAME: name }
  await box.call('spawn', { kind: 'claude', chat: true, name, cwd: box.project, env, ...where })
  const { asking } = await box.waitForState(name, 'idle,blocked')
  if (asking) await box.call('answer', { target: name, choices: [asking.choices[0]!.id] })
  await box.waitForState(name, 'idle')
  const wait = !('until' in steps[0]!)
  return box.call('send', { target: name, text: JSON.stringify(steps), wait }).catch((error) => {
    if (toFailure(error).code !== 'TURN_FAILED') throw error
    return box.show(name)
  })
}

/** Each answer and plain prompt that it has had. After a plain prompt it works for good. */
export function heardBy(box: Sandbox, name: string): string[] {
  const lines = readFileSync(join(box.home, `heard-${name}`), { encoding: 'utf8', flag: 'a+' }).split('\n')
  return lines.filter(Boolean).map((line) => JSON.parse(line))
}
