import { namedEvent, textsOf, type Answer, type Dialect } from './dialect.ts'

function itemOf(answer: Answer, id: string) {
  const call = { type: 'function_call', call_id: `call_${id}` }
  if ('command' in answer) {
    const input = {
      cmd: answer.command,
      yield_time_ms: 30_000,
      sandbox_permissions: 'require_escalated',
      justification: 'Run it?',
    }
    return { ...call, name: 'exec_command', arguments: JSON.stringify(input) }
  }
  if ('tool' in answer) {
    return { ...call, name: answer.tool, namespace: 'mcp__callsign', arguments: JSON.stringify(answer.input) }
  }
  if ('retitle' in answer) {
    return { ...call, name: 'set_thread_title', namespace: 'mcp__codex_tui', arguments: JSON.stringify(answer.retitle) }
  }
  if ('subAgent' in answer) {
    return {
      ...call,
      name: 'spawn_agent',
      namespace: 'multi_agent_v1',
      arguments: JSON.stringify({ message: answer.subAgent }),
    }
  }
  const text = 'title' in answer ? JSON.stringify(answer) : answer.text
  return { type: 'message', role: 'assistant', id: `msg_${id}`, content: [{ type: 'output_text', text }] }
}

/** OpenAI's Responses API, for Codex. */
export const responses: Dialect = {
  path: '/v1/responses',

  read({ input, text, model, tools = [] }, headers) {
    const said = input.findLastIndex(({ role }: any) => role === 'user')
    const afterTool = input.slice(said).findLast(({ type }: any) => type === 'function_call_output')
    return {
      prompt: textsOf(input[said].content).join(' '),
      purpose: text?.format ? 'title' : afterTool ? 'afterTool' : 'turn',
      sessionId: String(headers['thread-id'] ?? headers['session-id']),
      model,
      offered: tools.find(({ name }: any) => name === 'mcp__callsign')?.tools.map(({ name }: any) => name) ?? [],
      result: textsOf(afterTool?.output).join('\n'),
    }
  },

  write(answer, id) {
    const usage = { input_tokens: 1, output_tokens: 1, total_tokens: 2 }
    return [
      { type: 'response.created', response: { id } },
      { type: 'response.output_item.done', item: itemOf(answer, id) },
      { type: 'response.completed', response: { id, usage } },
    ].map(namedEvent)
  },
}
