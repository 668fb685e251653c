import { countOf, questionsOf, textsOf, toolsUnder, wordsOf, type Answer, type Dialect } from './dialect.ts'

function deltaOf(answer: Answer, id: string, index = 0): { content: string } | { tool_calls: object[] } {
  const call = (name: string, input: object) => ({
    tool_calls: [
      { index, id: `call_${id}${index}`, type: 'function', function: { name, arguments: JSON.stringify(input) } },
    ],
  })
  if ('atOnce' in answer) {
    const deltas = answer.atOnce.map((one, place) => deltaOf(one, id, place))
    return { tool_calls: deltas.flatMap((delta) => ('tool_calls' in delta ? delta.tool_calls : [])) }
  }
  if ('command' in answer) return call('bash', { command: answer.command, description: 'Run it' })
  if ('tool' in answer) return call(`callsign_${answer.tool}`, answer.input)
  if ('read' in answer) return call('read', { filePath: answer.read })
  if ('edit' in answer) {
    const { path, from, to } = answer.edit
    return call('edit', { filePath: path, oldString: from, newString: to })
  }
  if ('question' in answer) return call('question', { questions: questionsOf(answer) })
  if ('todos' in answer)
    return call('todowrite', {
      todos: answer.todos.map((content) => ({ content, status: 'pending', priority: 'high' })),
    })
  if ('plan' in answer) return { content: answer.plan }
  if ('retitle' in answer || 'code' in answer) throw new Error('Only Codex has a tool for that.')
  if ('subAgent' in answer)
    return call('task', { description: 'Help', prompt: answer.subAgent, subagent_type: 'general' })
  return { content: 'title' in answer ? answer.title : answer.text }
}

/** The Chat Completions API, for OpenCode. */
export const completions: Dialect = {
  path: '/v1/chat/completions',

  read({ messages, model, tools }, headers) {
    const isTitle = /title generator/i.test(textsOf(messages[0].content).join(' '))
    const { content } = messages.findLast(({ role }: any) => role === 'user')
    return {
      prompt: textsOf(content).join(' '),
      images: countOf(content, 'image_url'),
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

  write(answer, id, { input, cached, output }) {
    const delta = deltaOf(answer, id)
    const chunk = (part: object, finish_reason: string | null = null, more = {}) =>
      `data: ${JSON.stringify({ id, object: 'chat.completion.chunk', choices: [{ index: 0, delta: part, finish_reason }], ...more })}`
    const usage = {
      prompt_tokens: input + cached,
      prompt_tokens_details: { cached_tokens: cached },
      completion_tokens: output,
      total_tokens: input + cached + output,
    }
    return [
      ...('thinking' in answer ? [chunk({ role: 'assistant', reasoning_content: answer.thinking })] : []),
      'content' in delta
        ? wordsOf(answer, delta.content).map((content) => chunk({ role: 'assistant', content }))
        : chunk({ role: 'assistant', ...delta }),
      chunk({}, 'tool_calls' in delta ? 'tool_calls' : 'stop', { usage }),
      'data: [DONE]',
    ]
  },
}
