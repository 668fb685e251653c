import { expect, type Page } from '@playwright/test'
import { write, type Written } from '../support/agent-stores.ts'
import { button, composer, log, ranInClaude, say } from '../support/chat-parts.ts'
import { loaded } from '../support/desktop-app.ts'
import { Checkout } from '../support/repository.ts'
import type { Sandbox } from '../support/sandbox.ts'
import { IN_BOTH, IN_BROWSER, press, test } from '../support/window-fixtures.ts'
import { keyboardOf, pane, seriousFaultsInBothThemes, tab } from '../support/window-parts.ts'

/* The agent here never answers, so these show what a chat does with a saved conversation. test/agents has live ones. */

async function openAsChat(box: Sandbox, page: Page, { sessionId }: Written) {
  box.silentAgent('claude')
  await box.call('spawn', { kind: 'claude', resume: sessionId, chat: true, name: 'Talk', env: box.env })
  await tab(page, 'Talk').click()
  await expect(composer(page)).toBeFocused()
}

const numbered = (count: number) => Array.from({ length: count }, (_, index) => `message ${index}.`)
const message = (page: Page, index: number) => log(page).getByText(`message ${index}.`, { exact: true })

test('what a model wrote stays text, and only a web address is a link', IN_BOTH, async ({ box, app: { page } }) => {
  const html = '<img src="http://127.0.0.1:9/a.png" onerror="document.title=1"><script>document.title=1</script>'
  const links =
    '[web](https://example.com/a) [js](javascript:alert(1)) [file](file:///etc/passwd) [here](/page) <me@example.com>'
  const table = '| Name | Size |\n| - | - |\n| a &amp; b | **2** |'
  const reply = [
    html,
    `${links} <b>inline</b> ![chart](http://127.0.0.1:9/b.png)`,
    table,
    '```js\nconst a = "<i>" // \u202etxt\n```',
    '> שלום',
  ]
  const asked: string[] = []
  page.on('request', (request) => request.url().includes(':9/') && asked.push(request.url()))
  await openAsChat(
    box,
    page,
    write.claude(box, { said: ['show me', reply.join('\n\n'), 'deeper', `${'>'.repeat(9000)} deep`] }),
  )

  await expect(log(page)).toContainText(html)
  await expect(log(page)).toContainText('<b>inline</b>')
  await expect(log(page).getByRole('cell')).toHaveText(['a & b', '2'])
  await expect(log(page).locator('.hljs-keyword')).toHaveText('const')
  await expect(log(page).locator('pre')).toContainText('⟨U+202E⟩txt')
  await expect(log(page).locator('blockquote').first()).toHaveCSS('direction', 'rtl')
  await expect(log(page)).toContainText('> deep')
  await expect(log(page).locator('img, script, b, i')).toHaveCount(0)
  const addresses = await log(page)
    .locator('a')
    .evaluateAll((all) => all.map((link) => link.getAttribute('href')))
  expect(addresses).toEqual(['https://example.com/a', 'http://127.0.0.1:9/b.png'])
  expect(asked).toEqual([])
})

test("the chat's code is fetched only once a chat is shown", IN_BROWSER, async ({ box, app: { page } }) => {
  const fetchedCode = () =>
    page.evaluate(async () => {
      const urls = performance.getEntriesByType('resource').map(({ name }) => name)
      const texts = urls.filter((url) => /\.(js|css)$/.test(url)).map(async (url) => (await fetch(url)).text())
      return (await Promise.all(texts)).join()
    })
  const partsIn = (code: string) => ['hljs-', 'codespan', 'chat-page'].filter((sign) => code.includes(sign))
  await box.spawn('shell', '--name', 'Work')
  await expect(keyboardOf(page, 'Work')).toBeFocused()
  expect(partsIn(await fetchedCode())).toEqual([])
  await openAsChat(box, page, write.claude(box, { said: ['hello', 'hi'] }))
  expect(partsIn(await fetchedCode())).toHaveLength(3)
})

test('a long chat loads earlier pages without a jump, holds few, and keeps its place', async ({
  box,
  app: { page },
}) => {
  await openAsChat(box, page, write.claude(box, { said: numbered(1000) }))
  await expect(message(page, 999)).toBeInViewport()
  for (let first = 950; first > 700; first -= 50) {
    const top = await message(page, first).evaluate((element) => {
      element.closest('[role=log]')!.scrollTop = 0
      return element.getBoundingClientRect().top
    })
    await expect(message(page, first - 50)).toBeAttached()
    expect(Math.abs((await message(page, first).boundingBox())!.y - top)).toBeLessThan(2)
  }
  await expect(log(page).getByText(/^message/)).toHaveCount(150)

  await box.spawn('shell', '--name', 'Other')
  await tab(page, 'Other').click()
  await tab(page, 'Talk').click()
  await expect(message(page, 750)).toBeInViewport()
  await button(page, 'Go to the End').click()
  await expect(message(page, 999)).toBeInViewport()
})

test(
  'an open tool call and the line being read outlast a change of tab and of core',
  IN_BROWSER,
  async ({ box, app: { page } }) => {
    const saved = write.claude(box, { said: ['hello', 'hi'] })
    ranInClaude(saved, box.project, 'ls animals', 'zebra.txt')
    saved.say(...(numbered(40) as [string, string]))
    await openAsChat(box, page, saved)
    await page.getByRole('button', { name: 'ls animals' }).click()
    await box.spawn('shell', '--name', 'Other')
    await tab(page, 'Other').click()
    await tab(page, 'Talk').click()
    await expect(log(page).getByText('zebra.txt')).toBeInViewport()

    await box.stop()
    saved.say('meanwhile', 'yes')
    await box.serve()
    await expect(log(page)).toContainText('meanwhile')
    await expect(log(page).getByText('zebra.txt')).toBeInViewport()
  },
)

test('find goes to matches on any page, and opens the tool call that holds one', async ({ box, app: { page } }) => {
  const saved = write.claude(box, { said: ['the Zebra crossing', 'yes'] })
  ranInClaude(saved, box.project, 'ls animals', `${'ant\n'.repeat(200)}zebra.txt`)
  saved.say(...(numbered(400) as [string, string]))
  await openAsChat(box, page, saved)
  await press(page, 'find')
  await page.keyboard.type('zebra')
  await expect(page.getByRole('search', { name: 'Chat' })).toContainText('2 of 2')
  await expect(log(page).locator('pre mark')).toBeInViewport()
  await page.keyboard.press('Enter')
  await expect(log(page).getByRole('group', { name: 'You' }).locator('mark')).toBeInViewport()
  expect(await seriousFaultsInBothThemes(page)).toEqual([])
  await page.keyboard.press('Escape')
  await expect(log(page).locator('mark')).toHaveCount(0)
  await expect(composer(page)).toBeFocused()
})

test('an output that is cut can be read to its end, and code and selections are copied', async ({
  box,
  app: { page },
}) => {
  await page.context().grantPermissions(['clipboard-read', 'clipboard-write'])
  const saved = write.claude(box, { said: ['build it', 'Run this:\n\n```sh\nmake all\n```'] })
  ranInClaude(saved, box.project, 'cat build.log', `${'a line of the log\n'.repeat(100_000)}the last line`)
  await openAsChat(box, page, saved)
  await button(page, 'Copy Code').click()
  await press(page, 'palette')
  await page.keyboard.type('paste\n')
  await expect(composer(page)).toHaveValue('make all')
  await composer(page).clear()
  await log(page).getByText('build it').click({ clickCount: 3 })
  await log(page).getByText('build it').click({ button: 'right' })
  await page.getByRole('menuitem', { name: 'Copy', exact: true }).click()
  await log(page).click({ button: 'right' })
  await page.getByRole('menuitem', { name: 'Paste' }).click()
  await expect(composer(page)).toHaveValue(/^build it\s*$/)

  await page.getByRole('button', { name: 'cat build.log' }).click()
  await button(page, 'Read all of it').click()
  const whole = page.getByRole('group', { name: 'Whole text' })
  await expect(whole).toContainText('a line of the log')
  await whole.getByRole('slider').press('End')
  await expect(whole).toContainText('the last line')
  expect((await log(page).textContent())!.length).toBeLessThan(500_000)
})

test('the composer has lines, history, files and a draft that is kept', async ({ box, app: { page } }) => {
  box.write('home/shop/src/login form.ts', '')
  await openAsChat(box, page, write.claude(box, { said: ['first', 'yes', 'second', 'yes'] }))
  await expect(log(page)).toContainText('second')
  for (const [key, shown] of [
    ['Up', 'second'],
    ['Up', 'first'],
    ['Down', 'second'],
    ['Down', ''],
  ] as const) {
    await page.keyboard.press(`Arrow${key}`)
    await expect(composer(page)).toHaveValue(shown)
  }
  await page.keyboard.type('read @lgnf')
  await expect(page.getByRole('listbox', { name: 'Suggestions' })).toHaveText('src/login form.ts')
  await page.getByRole('option', { name: 'src/login form.ts' }).click()
  await page.keyboard.press('Shift+Enter')
  await page.keyboard.type('twice')
  await composer(page).dispatchEvent('keydown', { key: 'Enter', isComposing: true, bubbles: true })
  const written = 'read @"src/login form.ts" \ntwice'
  await expect(composer(page)).toHaveValue(written)

  await button(page, 'Got it').click()
  await page.reload()
  await loaded(page)
  await expect(composer(page)).toHaveValue(written)
  await expect(button(page, 'Got it')).toBeHidden()
  await expect(composer(page)).toBeFocused()
  await page.keyboard.press('Enter')
  await expect(page.getByRole('group', { name: 'Waiting message' })).toHaveText(written)
  await expect(composer(page)).toHaveValue('')
})

test("a worktree's set-up has a terminal, and a message that is not taken can be edited", async ({
  box,
  app: { page },
}) => {
  box.silentAgent('claude')
  Checkout.init(box)
  await box.spawn(
    'claude',
    '--chat',
    '--name',
    'Talk',
    '--worktree',
    'new',
    '--setup',
    'echo "Ready $((6 * 7))?"; read answer',
  )
  await expect(pane(page, 'Talk')).toContainText('Ready 42?')
  await expect(keyboardOf(page, 'Talk')).toBeFocused()
  await page.keyboard.press('Enter')
  await expect(composer(page)).toBeFocused()

  await say(page, 'keep this')
  await expect(page.getByRole('group', { name: 'Waiting message' })).toBeVisible()
  await button(page, 'Do not trust it').focus()
  await box.call('answer', { target: 'Talk', choices: ['deny'] })
  await expect(log(page), 'the keyboard is not left nowhere').toBeFocused()
  await expect(page.getByRole('group', { name: 'Unsent message' })).toHaveText('keep this')
  await button(page, 'Edit').click()
  await expect(composer(page)).toHaveValue('keep this')
  await expect(page.getByRole('group', { name: 'Unsent message' })).toBeHidden()
})

test(
  'a message sent while the core is away stays, and the chat follows the next core',
  IN_BROWSER,
  async ({ box, app: { page } }) => {
    await openAsChat(box, page, write.claude(box, { said: ['hello', 'hi'] }))
    await box.stop()
    await expect(page.getByText('Callsign is not answering')).toBeVisible()
    await say(page, 'are you there')
    await expect(page.getByText(/^This window has lost its connection/)).toBeVisible()
    await expect(composer(page)).toHaveValue('are you there')
    await box.serve()
    await expect(page.getByText('Callsign is not answering')).toBeHidden()
    await page.keyboard.press('Enter')
    await expect(page.getByRole('group', { name: 'Waiting message' })).toHaveText('are you there')
  },
)

test('of several chats in view, one says how it may be billed', async ({ box, app: { page } }) => {
  await openAsChat(box, page, write.claude(box, { said: ['hello', 'hi'] }))
  await box.spawn('claude', '--chat', '--split', 'Talk', '--name', 'Other')
  await expect(composer(page)).toHaveCount(2)
  await expect(page.locator('.billing-note')).toHaveCount(1)
})

test('the launcher offers a chat for an agent, and remembers the choice', async ({ box, app: { page } }) => {
  box.silentAgent('claude')
  await page.reload()
  await expect(page.getByRole('radio', { name: 'Terminal' })).toBeChecked()
  await page.getByRole('radio', { name: 'Chat' }).check()
  await page.keyboard.press('Enter')
  await expect(composer(page)).toBeFocused()
  await press(page, 'newTab')
  await expect(page.getByRole('radio', { name: 'Chat' })).toBeChecked()
  await page.getByRole('radio', { name: 'Shell' }).check()
  await expect(page.getByRole('radio', { name: 'Chat' })).toBeHidden()
  await page.keyboard.press('Enter')
  await expect(page.getByRole('textbox', { name: 'Terminal input' })).toBeFocused()
})
