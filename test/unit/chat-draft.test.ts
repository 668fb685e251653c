import { setImmediate as settled } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { Draft } from '../../src-renderer/chat/draft.ts'

function draftWithSlowCore() {
  const calls: ({ what: string } & PromiseWithResolvers<void>)[] = []
  const call = (what: string) => calls[calls.push({ what, ...Promise.withResolvers<void>() }) - 1]!.promise
  return { calls, draft: new Draft({ save: (text) => call(`save ${text}`), send: ({ text }) => call(`send ${text}`) }) }
}

test("the core's echo does not replace typing, and another window's draft does arrive", async () => {
  const { draft, calls } = draftWithSlowCore()
  draft.write('one')
  draft.save()
  draft.write('one two')
  draft.save()
  draft.takeFromCore('one')
  for (const { resolve } of calls) resolve()
  await settled()
  draft.takeFromCore('one')
  expect(draft.written.text).toBe('one two')
  draft.takeFromCore('from elsewhere')
  expect(draft.written.text).toBe('from elsewhere')
})

test('a send that fails loses neither its message nor what was typed since', async () => {
  const { draft, calls } = draftWithSlowCore()
  const images = [{ type: 'image/png' as const, base64: 'AAAA' }]
  draft.write('first')
  draft.setImages(images)
  const sending = draft.send()
  expect(draft.written).toEqual({ text: '', images: [] })
  draft.write('second')
  calls[0]!.reject(new Error('No connection'))
  await expect(sending).rejects.toThrow('No connection')
  expect(draft.written).toEqual({ text: 'first\n\nsecond', images })
})

test('what is typed during a send is saved after it, since a send clears the saved draft', async () => {
  const { draft, calls } = draftWithSlowCore()
  draft.write('first')
  const sending = draft.send()
  draft.write('second')
  draft.save()
  expect(calls).toHaveLength(1)
  calls[0]!.resolve()
  await sending
  expect(calls.map(({ what }) => what)).toEqual(['send first', 'save second'])
})
