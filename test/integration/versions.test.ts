import { expect } from 'vitest'
import { OTHER_VERSION, serveOtherVersion, VERSION } from '../support/other-version.ts'
import { test } from './fixtures.ts'

test('a request that a core of another version does not know is explained, and ends nothing', async ({
  stopped: box,
}) => {
  await serveOtherVersion(box)
  const { pid } = await box.spawn('shell', '--name', 'Kept')
  const explanation = `Callsign ${VERSION}, and the running core is ${OTHER_VERSION}`
  expect((await box.refusal(['export'])).message).toContain(explanation)
  expect(await box.refusal(['capture', 'Kept', '--lines', '5'])).toMatchObject({
    code: 'INVALID_INPUT',
    message: expect.stringContaining(explanation),
  })
  expect((await box.refusal(['show', 'Nobody'])).message).not.toContain(OTHER_VERSION)
  expect(await box.show('Kept')).toMatchObject({ pid, state: 'running' })
})

test('bad input to a core of the same version is not put down to versions', async ({ box }) => {
  const { code, message } = await box.refusal(['show', ''])
  expect(code).toBe('INVALID_INPUT')
  expect(message).not.toContain(VERSION)
})
