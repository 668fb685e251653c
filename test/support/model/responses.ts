import { countOf, namedEvent, questionsOf, textsOf, wordsOf, type Answer, type Dialect } from './dialect.ts'

function itemOf(answer: Answer, id: string): any {
  if ('atOnce' in answer) throw new Error('Each is an item of its own.')
  const call = { type: 'function_call', call_id: `call_${id}` }
  if ('code' in answer) return { ...call, type: 'custom_tool_call', name: 'exec', input: answer.code }
  if ('command' in answer) {
    const input = {
      cmd: answer.command,
      yield_time_ms: answer.yieldMs ?? 30_000,
      sandbox_permissions: 'require_escalated',
      justification: 'Run it?',
    }
    return { ...call, name: 'exec_command', arguments: JSON.stringify(input) }
  }
  if ('tool' in answer) {
    return { ...call, name: answer.tool, namespace: 'mcp__callsign', arguments: JSON.stringify(answer.input) }
  }
  const run = (name: string, input: object) => ({ ...call, name, arguments: JSON.stringify(input) })
  if ('read' in answer) return run('exec_command', { cmd: `cat ${answer.read}` })
  if ('edit' in answer) {
    const { path, from, to } = answer.edit
    const hunk = `${from.replace(/^/gm, '-')}\n${to.replace(/^/gm, '+')}`
    const patch = `*** Begin Patch\n*** Update File: ${path}\n@@\n${hunk}\n*** End Patch`
    return run('exec_command', { cmd: `apply_patch <<'EOF'\n${patch}\nEOF` })
  }
  if ('question' in answer)
    return run('request_user_input', { questions: questionsOf(answer).map((one, at) => ({ id: `q${at}`, ...one })) })
  if ('todos' in answer) return run('update_plan', { plan: answer.todos.map((step) => ({ step, status: 'pending' })) })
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
  if ('plan' in answer) return itemOf({ text: `<proposed_plan>\n${answer.plan}\n</proposed_plan>` }, id)
  const text = 'title' in answer ? JSON.stringify(answer) : answer.text
  return { type: 'message', role: 'assistant', id: `msg_${id}`, content: [{ type: 'output_text', text }] }
}

/** OpenAI's Responses API, for Codex. */
export const responses: Dialect = {
  path: '/v1/responses',

  read({ input, text, model, tools = [] }, headers) {
    const said = input.findLastIndex(({ role }: any) => role === 'user')
    const afterTool = input.slice(said).findLast(({ type }: any) => type?.endsWith('_call_output'))
    return {
      prompt: textsOf(input[said].content).join(' '),
      purpose: text?.format ? 'title' : afterTool ? 'afterTool' : 'turn',
      sessionId: String(headers['thread-id'] ?? headers['session-id']),
      model,
      images: countOf(input[said].content, 'input_image'),
      offered: tools.find(({ name }: any) => name === 'mcp__callsign')?.tools.map(({ name }: any) => name) ?? [],
      result: textsOf(afterTool?.output).join('\n'),
    }
  },

  write(answer, id, { input, cached, output }) {
    const usage = {
      input_tokens: input + cached,
      input_tokens_details: { cached_tokens: cached },
      output_tokens: output,
      total_tokens: input + cached + output,
    }
    const items = ('atOnce' in answer ? answer.atOnce : [answer]).map((one, place) => itemOf(one, id + place))
    const [item] = items
    const summary = 'thinking' in answer ? [{ type: 'summary_text', text: answer.thinking }] : undefined
    const thought = { type: 'response.output_item.done', item: { type: 'reasoning', id: `rs_${id}`, summary } }
    const streamed = item.content && [
      namedEvent({ type: 'response.output_item.added', item: { ...item, content: [] } }),
      wordsOf(answer, item.content[0].text).map((delta) => namedEvent({ type: 'response.output_text.delta', delta })),
    ]
    return [
      namedEvent({ type: 'response.created', response: { id } }),
      ...(summary ? [namedEvent(thought)] : []),
      ...(streamed ?? []),
      ...items.map((done) => namedEvent({ type: 'response.output_item.done', item: done })),
      namedEvent({ type: 'response.completed', response: { id, usage } }),
    ]
  },
}
