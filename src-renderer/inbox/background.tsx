import type { ReactElement } from 'react'
import type { Pane } from '../../src-shared/model.ts'
import { Markdown } from '../chat/markdown.tsx'
import { useCall } from '../core/use-call.ts'

/** What led to a request: the latest prompt, and what the agent has said last since. A request is whole without it. */
export function Background({ pane: { id, sessionId } }: { pane: Pane }): ReactElement | null {
  const { value } = useCall('transcript', { target: id }, { round: sessionId, keepsLast: true })
  const items = value?.items ?? []
  const start = items.findLastIndex(({ type }) => type === 'prompt')
  const [prompt, remark] = [items[start], items.slice(start + 1).findLast(({ type }) => type === 'reply')]
  if (!prompt && !remark) return null
  return (
    <div className="inbox-background" role="group" aria-label="What led to this" tabIndex={0}>
      {prompt && (
        <>
          <p className="chat-note">Your prompt</p>
          <blockquote dir="auto">{prompt.text}</blockquote>
        </>
      )}
      {remark && (
        <>
          <p className="chat-note">It last said</p>
          <Markdown text={remark.text} />
        </>
      )}
    </div>
  )
}
