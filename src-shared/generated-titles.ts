import { toTitle } from './automatic-names.ts'

export const TITLE_INSTRUCTIONS: string =
  'You write titles for conversations with a coding agent. You are given the request that opens one. Do not answer ' +
  'it or act on it. Reply with a title of about four words that says what it is about, in the language of the ' +
  'request, with no quotes and no full stop.'

/** The start of a prompt says what it is about, and the rest would only cost the user. */
export const TITLE_PROMPT_LENGTH = 2000

const MAX_WORDS = 9
const MAX_LENGTH = 60

const REFUSAL =
  /^(sorry|apologies|unfortunately|as an ai|i(['’]m| am) (sorry|unable|not able|afraid)|i (can(no|['’])t|won['’]t|apologi[sz]e|don['’]t|need)|(api )?error:|lo siento|no puedo|désolé|je ne peux|es tut mir leid|ich kann|申し訳|すみません|抱歉|对不起|죄송|извините)/i
const WRAPPED = /^(?:"(.+)"|'(.+)'|[“„](.+)[”“]|‘(.+)’|«(.+)»|「(.+)」|`+([^`]+)`+|\*+([^*]+)\*+|_+([^_]+)_+)$/

function unwrap(line: string): string {
  const bare = line
    .replace(/^(#+|[-*>•]|\d+[.)])\s+/, '')
    .replace(/^\**title\**\s*:\**\s*/i, '')
    .replace(/[.。\s]+$/, '')
    .trim()
  const inner = WRAPPED.exec(bare)?.slice(1).find(Boolean) ?? bare
  return inner === line ? line.replace(/\*\*|`/g, '') : unwrap(inner)
}

function titleField(answer: string): string | undefined {
  try {
    const { title } = JSON.parse(answer) as { title?: unknown }
    return typeof title === 'string' ? title : ''
  } catch {
    return undefined
  }
}

/** The title in a model's answer. A refusal or a paragraph has none. */
export function cleanTitle(answer: string): string | undefined {
  const text = answer.replace(/<think>[^]*?<\/think>|^```.*$|<\/?title>/gm, '').trim()
  const lines = ((text.startsWith('{') ? titleField(text) : undefined) ?? text).split('\n').map((line) => line.trim())
  const first = lines.find((line) => line !== '' && !/[:：]\**$/.test(line)) ?? ''
  const title = toTitle(unwrap(first.replace(/^(sure|here).*\btitle\b[^:]*:\s*/i, '')))
  if (title === undefined || REFUSAL.test(title) || !/[\p{L}\p{N}]/u.test(title)) return undefined
  return title.split(' ').length <= MAX_WORDS && Array.from(title).length <= MAX_LENGTH ? title : undefined
}
