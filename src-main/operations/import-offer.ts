import { freshellOffer, noteOfferAnswered } from '../conversations/files/freshell-offer.ts'
import type { Operation } from './operation.ts'

/** Freshell's names are offered until they are imported or declined. */
export const importOffer: Operation<'importOffer', 'records'> = async ({ records: { store } }, { decline }) => {
  if (decline) store.transact(() => noteOfferAnswered(store))
  return { offer: await freshellOffer(store) }
}
