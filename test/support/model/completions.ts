import { textsOf, toolsUnder, type Answer, type Dialect } from './dialect.ts'

function deltaOf(answer: Answer, id: string) {
  const call = (name: string, input: object) => ({
    tool_calls: [
      { index: 0, id: `call_${id}`, type: 'function', function: { name, arguments: JSON.stringify(input) } },
    ],
  })
  if ('command' in answer) return call('bash', { command: answer.command, description: 'Run it' })
  if ('tool' in answer) return call(`callsign_${answer.tool}`, answer.input)
  if ('retitle' in answer) throw new Error('Only Codex has a tool for that.')
  if ('subAgent' in answer)
    return call('task', { description: 'Help', prompt: answer.subAgent, subagent_type: 'general' })
  return { content: 'title' in answer ? answer.title : answer.text }
}

/** The Chat Completions API, for OpenCode. */
export const completions: Dialect = {
  path: '/v1/chat/completions',

  read({ messages, model, tools }, headers) {
    const isTitle = /title generator/i.test(textsOf(messages[0].content).join(' '))
    return {
      prompt: textsOf(messages.findLast(({ role }: any) => role === 'user').content).join(' '),
      purpose: isTitle ? 'title' : messages.at(-1).role === 'tool' ? 'afterTool' : 'turn',
      sessionId: String(headers['x-opencode-session-id']),
      model,
      offered: toolsUnder(
        'callsign_',
        tools?.map((tool: any) => tool.function.name),
      ),
      result: textsOf(messages.at(-1).content)[0],
    }
  },

  write(answer, id) {
    const delta = { role: 'assistant', ...deltaOf(answer, id) }
    const choices = [
      { index: 0, delta, finish_reason: null },
      { index: 0, delta: {}, finish_reason: 'tool_calls' in delta ? 'tool_calls' : 'stop' },
    ]
    const chunks = choices.map((choice) => JSON.stringify({ id, object: 'chat.completion.chunk', choices: [choice] }))
    return [...chunks, '[DONE]'].map((data) => `data: ${data}`)
  },
}
