import { useEffect, useLayoutEffect, useMemo, type ReactElement } from 'react'
import { termsOf } from '../../src-shared/search-terms.ts'
import { useCore } from '../core/handle.ts'
import { useCall } from '../core/use-call.ts'
import { Messages } from './messages.tsx'
import { ReadingContext } from './reading.tsx'
import { Transcript } from './transcript.ts'

interface Props {
  target: string
  folder?: string
  /** It opens at the best match. */
  query: string
  /** A change in it looks for more messages. */
  round: unknown
}

/** Any conversation, to be read only. */
export function SavedChat({ target, folder, query, round }: Props): ReactElement {
  const core = useCore()
  const transcript = useMemo(() => new Transcript((from) => core.call('transcript', { target, from })), [core, target])
  const {
    value: page,
    error,
    input,
  } = useCall('transcript', { target, query: query || undefined }, { keepsLast: true })
  const answered = input?.query ?? ''
  const reading = useMemo(() => ({ target, folder, terms: termsOf(answered) }), [target, folder, answered])
  useLayoutEffect(() => {
    if (page) transcript.show(page, page.match)
    else transcript.store.setState({ problem: error })
  }, [transcript, page, error])
  useEffect(() => {
    if (transcript.held.isLoaded) void transcript.refresh()
  }, [transcript, round])
  return (
    <ReadingContext value={reading}>
      <Messages transcript={transcript} empty={<p className="chat-note">It has no messages.</p>} />
    </ReadingContext>
  )
}
