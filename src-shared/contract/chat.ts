import { z } from 'zod'
import { systemText } from '../settings.ts'
import { chatPage } from './chat-schemas.ts'
import { IMAGE_TYPES } from './choices.ts'
import { operation } from './entry.ts'
import { answer, nothing, optionalText, target } from './fields.ts'

const tool = "a window's own"
const place = z.int().nonnegative()
const item = { target, id: z.string() }

/** What a window needs to show a conversation as a chat. Those that only read work for any conversation, open or closed. */
export const CHAT = {
  /** A page from `from`, else around the best match of history's `query`, else the last. */
  transcript: operation({
    input: z.strictObject({ target, from: place.optional(), query: optionalText }),
    output: chatPage.extend({ match: z.number().optional() }),
    tool,
  }),

  /** The places of the items that hold this text, whatever its case. */
  findInChat: operation({
    input: z.strictObject({ target, text: z.string().min(1) }),
    output: answer({ places: z.array(z.number()) }),
    tool,
  }),

  /** All of an item that is `cut`, as plain text, a piece at a time. `next` is the `from` of the piece that follows. */
  chatText: operation({
    input: z.strictObject({ ...item, from: place.optional() }),
    output: answer({ text: z.string(), next: z.number().optional(), total: z.number() }),
    tool,
  }),

  chatImage: operation({
    input: z.strictObject({ ...item, index: place }),
    output: answer({ dataUrl: z.string() }),
    tool,
  }),

  /** Answers once the message is saved. It is in `ChatState.outbox` until the agent has taken it. */
  chatSend: operation({
    input: z.strictObject({
      target,
      text: z.string(),
      images: z.array(z.strictObject({ type: z.enum(IMAGE_TYPES), base64: z.base64() })).optional(),
    }),
    output: nothing,
    tool,
  }),

  /** For a message in the outbox that was not taken. */
  chatUnsent: operation({
    input: z.strictObject({ ...item, action: z.enum(['send', 'discard']) }),
    output: nothing,
    tool,
  }),

  chatDraft: operation({ input: z.strictObject({ target, text: z.string() }), output: nothing, tool }),

  /** Each is the id of one of `ChatState`'s. */
  chatChoose: operation({
    input: z.strictObject({ target, model: systemText.optional(), permissionMode: systemText.optional() }),
    output: nothing,
    tool,
  }),

  /** The files in a pane's folder that best match, as paths from there. */
  completeFile: operation({
    input: z.strictObject({ target, query: z.string() }),
    output: answer({ paths: z.array(z.string()) }),
    tool,
  }),
}
