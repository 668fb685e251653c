import { countOf, namedEvent, questionsOf, textsOf, toolsUnder, wordsOf, type Answer, type Dialect } from './dialect.ts'

function contentOf(answer: Answer): string | { name: string; input: object } {
  if ('atOnce' in answer) throw new Error('Each has a block of its own.')
  if ('builtIn' in answer) return { name: answer.builtIn, input: answer.input }
  if ('command' in answer) return { name: 'Bash', input: { command: answer.command, description: 'Run it' } }
  if ('tool' in answer) return { name: `mcp__callsign__${answer.tool}`, input: answer.input }
  if ('read' in answer) return { name: 'Read', input: { file_path: answer.read } }
  if ('edit' in answer) {
    const { path, from, to } = answer.edit
    return { name: 'Edit', input: { file_path: path, old_string: from, new_string: to } }
  }
  if ('question' in answer) {
    const questions = questionsOf(answer).map(({ multiple = false, ...rest }) => ({ ...rest, multiSelect: multiple }))
    return { name: 'AskUserQuestion', input: { questions } }
  }
  if ('todos' in answer) return { name: 'TaskCreate', input: { subject: answer.todos[0], description: 'To do' } }
  if ('plan' in answer) return { name: 'ExitPlanMode', input: { plan: answer.plan } }
  if ('retitle' in answer || 'code' in answer) throw new Error('Only Codex has a tool for that.')
  if ('subAgent' in answer) {
    return { name: 'Agent', input: { description: 'Help', prompt: answer.subAgent, subagent_type: 'general-purpose' } }
  }
  return 'title' in answer ? JSON.stringify(answer) : answer.text
}

/** Anthropic's Messages API, for Claude Code. */
export const messages: Dialect = {
  path: '/v1/messages',

  read(body, headers) {
    const { content } = body.messages.findLast(({ role }: any) => role === 'user')
    // A denied call's result comes with the next prompt.
    const isDenied = textsOf(content).some((text) => text.startsWith('[Request interrupted'))
    const afterTool = !isDenied && Array.isArray(content) && content.find(({ type }) => type === 'tool_result')
    return {
      prompt: textsOf(content).findLast((text) => !/^(<system-reminder>|\[Image)/.test(text)) ?? '',
      // A title that is refused is asked for again with no schema, but never with tools.
      purpose: !body.tools?.length ? 'title' : afterTool ? 'afterTool' : 'turn',
      sessionId: String(headers['x-claude-code-session-id']),
      model: body.model,
      images: countOf(content, 'image'),
      offered: toolsUnder(
        'mcp__callsign__',
        body.tools?.map(({ name }: any) => name),
      ),
      result: textsOf(afterTool?.content)[0],
    }
  },

  write(answer, id, { input, cached, output }) {
    const contents = ('atOnce' in answer ? answer.atOnce : [answer]).map(contentOf)
    const thinking = 'thinking' in answer ? answer.thinking : undefined
    const blockOf = (index: number, block: object, deltas: object[]) => [
      namedEvent({ type: 'content_block_start', index, content_block: block }),
      deltas.map((delta) => namedEvent({ type: 'content_block_delta', index, delta })),
      namedEvent({ type: 'content_block_stop', index }),
    ]
    const thought = thinking
      ? blockOf(0, { type: 'thinking', thinking: '', signature: '' }, [
          { type: 'thinking_delta', thinking },
          { type: 'signature_delta', signature: 'signed' },
        ]).flat()
      : []
    const blocks = contents.flatMap((content, place) => {
      const index = place + (thinking ? 1 : 0)
      if (typeof content === 'string') {
        const deltas = wordsOf(answer, content).map((text) => ({ type: 'text_delta', text }))
        return blockOf(index, { type: 'text', text: '' }, deltas)
      }
      const call = { type: 'tool_use', id: `toolu_${id}${place}`, name: content.name, input: {} }
      return blockOf(index, call, [{ type: 'input_json_delta', partial_json: JSON.stringify(content.input) }])
    })
    const stop_reason = typeof contents[0] === 'string' ? 'end_turn' : 'tool_use'
    const usage = { input_tokens: input, cache_read_input_tokens: cached, output_tokens: output }
    const message = { id: `msg_${id}`, type: 'message', role: 'assistant', model: 'stand-in', content: [], usage }
    return [
      namedEvent({ type: 'message_start', message }),
      ...thought,
      ...blocks,
      namedEvent({ type: 'message_delta', delta: { stop_reason }, usage }),
      namedEvent({ type: 'message_stop' }),
    ]
  },
}
