import { CallsignError } from '../../src-shared/errors.ts'
import { wholeItemOf, type ItemsScope } from '../panes/shown-items.ts'
import type { Operation } from './operation.ts'

export const chatImage: Operation<'chatImage', keyof ItemsScope> = async (context, { target, id, index }) => {
  const dataUrl = (await wholeItemOf(context, target, id)).imageUrls?.[index] ?? ''
  // Anything else could be a document.
  if (!/^data:image\/(png|jpeg|gif|webp);base64,/.test(dataUrl))
    throw new CallsignError('NOT_FOUND', 'That image cannot be shown.')
  return { dataUrl }
}
