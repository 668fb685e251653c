import type { ChatImage, ChatItem, FileDiff, ToolCall } from '../../../src-shared/chat.ts'

/** An item as its agent gave it. A window gets it `cut`. */
export interface WholeItem extends ChatItem {
  /** As `data:` URLs. */
  imageUrls?: string[]
  /** Where the agent has put a tool's output that was too long for its transcript. */
  outputFile?: string
}

const MESSAGE_LENGTH = 256 * 1024
/** Of a tool's subject, input or output. */
const TOOL_LENGTH = 16 * 1024
/** Of all the diffs of one call. */
const DIFFS_LENGTH = 64 * 1024

export function limitOf({ type }: ChatItem): number {
  return type === 'tool' ? TOOL_LENGTH : MESSAGE_LENGTH
}

/** A slice would keep the whole of a huge string alive, and a copy does not. */
function head(text: string, length: number): string {
  return text.length <= length ? text : Buffer.from(text.slice(0, Math.max(0, length))).toString()
}

function cutTool(tool: ToolCall): ToolCall {
  const { subject, input = '', diffs = [] } = tool
  const diffsLength = diffs.reduce((sum, { patch }) => sum + patch.length, 0)
  if (Math.max(subject.length, input.length) <= TOOL_LENGTH && diffsLength <= DIFFS_LENGTH) return tool
  const share = DIFFS_LENGTH / diffs.length
  const cutDiff = (diff: FileDiff): FileDiff => ({ ...diff, patch: head(diff.patch, share) })
  return {
    ...tool,
    subject: head(subject, TOOL_LENGTH),
    input: tool.input && head(input, TOOL_LENGTH),
    diffs: diffsLength > DIFFS_LENGTH ? diffs.map(cutDiff) : tool.diffs,
  }
}

/** The item itself, if nothing of it has to be left out. */
export function cutItem(whole: WholeItem): ChatItem {
  const { imageUrls, outputFile, ...item } = whole
  const [text, tool] = [head(item.text, limitOf(item)), item.tool && cutTool(item.tool)]
  if (text !== item.text || tool !== item.tool || outputFile !== undefined)
    return { ...item, text, tool, images: imageUrls?.length, cut: true }
  return imageUrls ? { ...item, images: imageUrls.length } : whole
}

/** Its turn, or its agent's process, has ended. */
export function settled(item: WholeItem): WholeItem {
  const { unfinished, ...rest } = item
  if (!unfinished) return item
  return item.type === 'tool' ? { ...rest, failure: 'interrupted', steps: item.steps?.map(settled) } : rest
}

export function dataUrlOf({ type, base64 }: ChatImage): string {
  return `data:${type};base64,${base64}`
}

export function promptItem(id: string, text: string, imageUrls: string[], at?: number): WholeItem {
  return { id, type: 'prompt', text, at, imageUrls: imageUrls.length > 0 ? imageUrls : undefined }
}

export const NOTICES = { interrupted: 'Interrupted', compacted: 'Conversation compacted' }

/** Of a saved conversation, only so many of the latest sub-agents have their steps read. */
export const SUB_AGENTS_READ = 20
