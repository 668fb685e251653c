import { expect, type Page } from '@playwright/test'
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { button, composer, log, say } from '../support/chat-parts.ts'
import { press } from '../support/window-fixtures.ts'
import { keyboardOf, pane, seriousFaultsInBothThemes, tab } from '../support/window-parts.ts'
import { testWith, type Rig } from './fixtures.ts'
import { claude, REAL_AGENTS } from './real-agents.ts'

async function openChat(rig: Rig, page: Page) {
  const opened = await rig.open('--chat', '--name', 'Talk', '--', ...rig.agent.askFirst)
  await expect(composer(page)).toBeFocused()
  return opened
}

const expectState = (page: Page, state: string) => expect(pane(page, 'Talk').locator('header')).toContainText(state)

for (const agent of REAL_AGENTS) {
  testWith(agent)(
    `${agent.kind}: a chat allows, denies, interrupts and switches`,
    async ({ rig, box, app: { page } }) => {
      const { id } = await openChat(rig, page)
      for (const [file, choice] of [
        ['allowed', 'Allow'],
        ['denied', 'Deny'],
      ] as const) {
        rig.model.on(`make ${file}`, { command: `touch ${file}` })
        await say(page, `make ${file}`)
        await expect(page.locator('.request')).toContainText(`touch ${file}`)
        await button(page, choice).click()
        await box.waitForState(id, 'idle')
        expect(existsSync(join(box.project, file))).toBe(choice === 'Allow')
      }
      await expect(log(page).getByRole('button', { name: 'touch denied' })).toContainText('Denied')

      rig.model.on('go on', { text: 'Half of it, and no more', pace: (word) => word === 3 && new Promise(() => {}) })
      await say(page, 'go on')
      await expect(log(page)).toContainText('Half of')
      await page.keyboard.press('Escape')
      await expect.poll(async () => (await box.show(id)).lastTurn?.outcome).toBe('interrupted')

      await press(page, 'switchMode')
      await expect(keyboardOf(page, 'Talk')).toBeFocused()
      await expect(pane(page, 'Talk')).toContainText('go on')
      await box.waitForState(id, 'idle')
      await button(page, 'Show as Chat').click()
      await expect(composer(page)).toBeFocused()
      await expect(log(page).getByRole('group', { name: 'You' })).toHaveText(['make allowed', 'make denied', 'go on'])
    },
  )
}

const test = testWith(claude)

test('claude: a request shows all, is not answered by typing, and goes from every window', async ({
  rig,
  box,
  app,
}) => {
  const { page } = app
  const path = box.write('home/shop/note.txt', 'old line\n')
  rig.model.play('edit it', [
    { read: path },
    { edit: { path, from: 'old line', to: 'new \u202eline' } },
    { question: 'Which database?', options: ['Postgres', 'SQLite'] },
    { command: 'touch never' },
    { text: 'All done.' },
  ])
  await openChat(rig, page)
  const other = await app.newWindow()
  await page.bringToFront()
  await say(page, 'edit it')
  await expect(page.locator('.request')).toContainText(/note\.txt.*old line.*new ⟨U\+202E⟩line/s)
  await page.keyboard.type('y 1 a')
  await expect(composer(page)).toHaveValue('y 1 a')
  expect(await seriousFaultsInBothThemes(page)).toEqual([])
  await page.reload()
  await expect(button(page, 'Allow')).toBeVisible()
  await expect(button(other, 'Allow')).toBeVisible()
  await press(page, 'allow')
  await expect(button(other, 'SQLite')).toBeVisible()
  await expect(button(other, 'Allow')).toBeHidden()
  expect(readFileSync(path, 'utf8')).toBe('new \u202eline\n')

  const ownAnswer = page.getByRole('textbox', { name: 'Your own answer' })
  await ownAnswer.fill('neither')
  await box.spawn('shell', '--name', 'Other')
  await tab(page, 'Other').click()
  await tab(page, 'Talk').click()
  await expect(ownAnswer).toHaveValue('neither')
  await ownAnswer.clear()
  await page.keyboard.press('ArrowUp')
  await page.keyboard.press('Enter')
  await expect(button(page, 'Deny')).toBeVisible()
  expect(rig.model.asked('afterTool').at(-1)?.result).toContain('SQLite')
  await page.keyboard.press('Shift+Tab')
  await page.keyboard.type('use make\n')
  await expect.poll(() => rig.model.asked('afterTool').at(-1)?.result).toContain('use make')
  expect(existsSync(join(box.project, 'never'))).toBe(false)
})

test('claude: a stream is followed until the user scrolls up, and a switch asks first', async ({
  rig,
  box,
  app: { page },
}) => {
  const [middle, end] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()]
  const text = Array.from({ length: 120 }, (_, index) => `line-${index}.`).join('\n\n')
  rig.model.on('write', {
    text,
    thinking: 'Briefly.\n\nA private thought',
    pace: (word) => ({ 60: middle, 119: end })[word]?.promise,
  })
  const { id } = await openChat(rig, page)
  await say(page, 'write')
  await expect(log(page).getByText('line-58.')).toBeInViewport()
  await expect(log(page)).not.toContainText('A private thought')
  await log(page).evaluate((element) => (element.scrollTop = 0))
  middle.resolve()
  await expect(log(page)).toContainText('line-117.')
  await expect(log(page).getByText('line-0.')).toBeInViewport()
  await page.getByRole('button', { name: 'Briefly' }).click()
  await expect(log(page)).toContainText('A private thought')

  await press(page, 'switchMode')
  await page.getByRole('dialog').getByRole('button', { name: 'Cancel' }).click()
  await say(page, 'and then this')
  end.resolve()
  await expect(log(page).getByText('You said: and then this')).toBeInViewport()

  rig.model.hold('wait')
  await say(page, 'wait')
  await expect.poll(() => rig.model.turnsWith('wait')).toHaveLength(1)
  await press(page, 'switchMode')
  await button(page, 'Switch').click()
  await expect(keyboardOf(page, 'Talk')).toBeFocused()
  expect((await box.show(id)).mode).toBe('terminal')
})

test('claude: images, commands, the pickers, and Retry after an error', async ({ rig, app: { page } }) => {
  await openChat(rig, page)
  await composer(page).evaluate(async (field) => {
    const canvas = new OffscreenCanvas(4000, 1000)
    canvas.getContext('2d')
    const data = new DataTransfer()
    data.items.add(new File([await canvas.convertToBlob()], 'wide.png', { type: 'image/png' }))
    field.dispatchEvent(new ClipboardEvent('paste', { clipboardData: data, bubbles: true }))
    field.dispatchEvent(new DragEvent('drop', { dataTransfer: data, bubbles: true }))
  })
  await expect(page.getByRole('img', { name: 'Image 2' })).toHaveJSProperty('naturalWidth', 2000)
  await say(page, 'look at these')
  await expect(log(page)).toContainText('You said:')
  expect(rig.model.asked('turn')[0]?.images).toBe(2)
  await expect(log(page).getByRole('img', { name: 'Image 2' })).toHaveJSProperty('naturalWidth', 2000)
  await expect(page.getByRole('button', { name: /^Usage: .*context \d+%/ })).toBeVisible()

  await page.getByRole('combobox', { name: 'Permission mode' }).press('a')
  await expect(composer(page)).toHaveValue('a')
  await page.getByRole('combobox', { name: 'Model' }).click()
  await page.getByRole('option', { name: /^Haiku/ }).click()
  await expect(composer(page)).toBeFocused()
  await expect(page.getByRole('combobox', { name: 'Model' })).toHaveValue('haiku')
  rig.model.on('fail', { status: 400 })
  await say(page, 'fail')
  await expectState(page, 'Failed')
  expect(rig.model.turnsWith('fail')[0]?.model).toContain('haiku')
  await expect(pane(page, 'Talk').getByText('The stand-in refuses')).toHaveCount(1)
  rig.model.on('fail', { text: 'Mended.' })
  await button(page, 'Retry').click()
  await expectState(page, 'Idle')

  await page.keyboard.type('/renam')
  await page.keyboard.press('Tab')
  await page.keyboard.type('Better\n')
  await expect(pane(page, 'Better')).toBeVisible()
})
