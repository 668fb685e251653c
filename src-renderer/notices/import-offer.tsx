import { useEffect, useState, type ReactElement } from 'react'
import type { ImportOffer } from '../../src-shared/contract/operations.ts'
import { useCore, useFromCore } from '../core/handle.ts'
import { returnKeyboard } from '../window/focus.ts'
import { showError, useWindow } from '../window/state.ts'

/** Offers Freshell's names until the person has said yes or no. */
export function ImportOfferNotice(): ReactElement | null {
  const core = useCore()
  const [offer, setOffer] = useState<ImportOffer>()
  const isLoaded = useFromCore((core) => core.workspace !== undefined)
  useEffect(() => {
    if (isLoaded) core.call('importOffer', {}).then((answer) => setOffer(answer.offer), showError)
  }, [core, isLoaded])
  if (!offer) return null

  const answer = (call: Promise<unknown>): void => {
    setOffer(undefined)
    returnKeyboard()
    call.catch(showError)
  }
  const take = async (): Promise<void> => {
    const { taken, kept, unreadable } = await core.call('import', { files: offer.files })
    useWindow.setState({
      notice: { text: `Names from Freshell: ${taken} taken, ${kept} kept as they were, ${unreadable} unreadable.` },
    })
  }
  return (
    <p className="notice" role="status">
      Freshell has names for {offer.conversations} of your conversations.
      <button type="button" className="button button-primary" onClick={() => answer(take())}>
        Import
      </button>
      <button type="button" className="button" onClick={() => answer(core.call('importOffer', { decline: true }))}>
        No thanks
      </button>
    </p>
  )
}
