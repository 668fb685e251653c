import { expect } from '@playwright/test'
import { desktopEnvironment, launchToEnd, noted } from '../support/desktop-app.ts'
import { installApp } from '../support/installed-app.ts'
import { NEWER_VERSION, VERSION } from '../support/other-version.ts'
import { agentIn } from '../support/reporting-agent.ts'
import { expectCoreOf, test } from './fixtures.ts'

test('the running app makes way for a newer one that is opened, on one click, and its agents run on', async ({
  box,
  display,
  desktop,
}) => {
  await desktop.window()
  expect(await launchToEnd(box, display)).toBe(0)
  const newer = installApp(box, NEWER_VERSION)
  expect((await box.exec(newer, [], desktopEnvironment(box, display))).code).toBe(0)
  expect(await desktop.question()).toMatchObject({ detail: expect.stringContaining('Your agents keep running.') })
  // There was no pane, and so no host, when it asked.
  const { pid } = await agentIn(box, 'Migrate', 'working')
  await desktop.answer('Restart')
  expect(await desktop.exited).toEqual([0, null])
  await expectCoreOf(box, NEWER_VERSION)
  expect(await box.show('Migrate')).toMatchObject({ pid, state: 'working' })
  expect(noted(box, 'asked')).toEqual([`You opened Callsign ${NEWER_VERSION}, and ${VERSION} is still running.`])
})
