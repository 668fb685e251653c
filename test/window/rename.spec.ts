import { expect } from '@playwright/test'
import { IN_BOTH, press, test } from '../support/window-fixtures.ts'
import { editor, expectNamedEverywhere, header, keyboardOf, pane, row, tab, typeLine } from '../support/window-parts.ts'

test.beforeEach(async ({ box, app: { page } }) => {
  box.silentAgent('claude')
  await box.spawn('claude')
  await expect(keyboardOf(page, 'shop')).toBeFocused()
})

test(
  'a rename by keyboard shows in the tab, header, sidebar, window title, a second window and the list',
  IN_BOTH,
  async ({ box, app }) => {
    const second = await app.newWindow()
    await app.page.bringToFront()
    await press(app.page, 'rename')
    await expect(editor(app.page)).toBeFocused()
    await typeLine(app.page, 'Login <b>bug</b>')

    for (const page of [app.page, second]) await expectNamedEverywhere(page, 'Login <b>bug</b>')
    await expect(app.page).toHaveTitle(/^Login <b>bug<\/b>/)
    await expect(keyboardOf(app.page, 'Login <b>bug</b>')).toBeFocused()
    expect((await box.list()).panes).toMatchObject([{ name: { text: 'Login <b>bug</b>', source: 'user' } }])
    expect(await box.screen('Login <b>bug</b>')).not.toContain('bug')
  },
)

test('the tab, the header and the sidebar each rename by double-click and by menu, and a focused one by F2', async ({
  app: { page },
}) => {
  let name = 'shop'
  const renameTo = async (next: string) => {
    await expect(editor(page)).toBeFocused()
    await expect(editor(page)).toHaveValue(name)
    await typeLine(page, (name = next))
    await expectNamedEverywhere(page, name)
    await expect(keyboardOf(page, name)).toBeFocused()
  }
  for (const part of [tab, header, row]) {
    await part(page, name).dblclick()
    await renameTo(`${part.name} by click`)
    await part(page, name).click({ button: 'right' })
    await page.getByRole('menuitem', { name: 'Rename' }).click()
    await renameTo(`${part.name} by menu`)
  }
  for (const part of [tab, row]) {
    await part(page, name).press('F2')
    await renameTo(`${part.name} by key`)
  }
})

test('Escape cancels, clicking away saves, and a bad name keeps the editor open with the reason until one leaves it', async ({
  box,
  app: { page },
}) => {
  await press(page, 'rename')
  await editor(page).fill('Not this')
  await page.keyboard.press('Escape')
  await expect(editor(page)).toBeHidden()
  expect((await box.show('shop')).name?.revision).toBe(1)

  await press(page, 'rename')
  await editor(page).fill('Clicked away')
  await pane(page, 'shop').click()
  await expectNamedEverywhere(page, 'Clicked away')

  await press(page, 'rename')
  await editor(page).fill('x'.repeat(201))
  await page.keyboard.press('Enter')
  await expect(page.getByRole('alert')).toContainText('at most 200')
  await expect(editor(page)).toHaveValue('x'.repeat(201))
  await editor(page).fill('Mended')
  await expect(page.getByRole('alert')).toBeHidden()
  await pane(page, 'Clicked away').click()
  await expectNamedEverywhere(page, 'Mended')

  for (const wasTold of [true, false]) {
    await press(page, 'rename')
    await editor(page).fill('x'.repeat(wasTold ? 202 : 203))
    if (wasTold) await page.keyboard.press('Enter')
    if (wasTold) await expect(editor(page)).toHaveAttribute('aria-invalid', 'true')
    await pane(page, 'Mended').click()
    await expect(editor(page)).toBeHidden()
    await expect(page.getByRole('alert')).toContainText(new RegExp(`was not saved.*has ${wasTold ? 202 : 203}`))
    await expect(keyboardOf(page, 'Mended')).toBeFocused()
  }
})

test('a rename made elsewhere meanwhile is not overwritten unasked, and the typed text is kept', async ({
  box,
  app: { page },
}) => {
  await press(page, 'rename')
  await editor(page).fill('Mine')
  await box.json(['rename', 'shop', 'Theirs'])
  await page.keyboard.press('Enter')
  await expect(page.getByRole('alert')).toContainText('Theirs')
  await expect(editor(page)).toHaveValue('Mine')
  await expect(tab(page, 'Theirs')).toBeVisible()
  await page.keyboard.press('Enter')
  await expectNamedEverywhere(page, 'Mine')
})

test('an automatic name that arrives while a person types does not make their rename fail', async ({
  box,
  app: { page },
}) => {
  await press(page, 'rename')
  await editor(page).fill('Mine')
  await box.json(['rename', 'shop', 'Suggested', '--intent', 'suggest'])
  await expect(tab(page, 'Suggested')).toBeVisible()
  await page.keyboard.press('Enter')
  await expectNamedEverywhere(page, 'Mine')
})

test("the Enter that confirms an input method's candidate leaves the editor open", async ({ box, app: { page } }) => {
  await press(page, 'rename')
  await expect(editor(page)).toBeFocused()
  const devTools = await page.context().newCDPSession(page)
  await devTools.send('Input.imeSetComposition', { text: 'にほん', selectionStart: 3, selectionEnd: 3 })
  await devTools.send('Input.dispatchKeyEvent', {
    type: 'rawKeyDown',
    key: 'Enter',
    code: 'Enter',
    windowsVirtualKeyCode: 229,
  })
  await devTools.send('Input.insertText', { text: '日本' })
  await page.keyboard.press('Enter')
  await expectNamedEverywhere(page, '日本')
  expect((await box.show('日本')).name?.revision).toBe(2)
})

test("renaming a tab renames the pane that names it, whichever has the focus; a shell's label can be cleared", async ({
  box,
  app: { page },
}) => {
  await box.spawn('claude', '--split', 'shop', '--name', 'Beside')
  await box.spawn('shell', '--name', 'Shell')
  await pane(page, 'Beside').click()
  for (const name of ['shop', 'Shell']) {
    await tab(page, name).dblclick()
    await editor(page).fill(`${name} tab`)
    await page.keyboard.press('Enter')
    await expect(tab(page, `${name} tab`)).toBeVisible()
  }
  expect((await box.list()).panes.map(({ title }) => title)).toEqual(['shop tab', 'Beside', 'Shell tab'])
  await tab(page, 'Shell tab').press('F2')
  await page.keyboard.press('Backspace')
  await page.keyboard.press('Enter')
  await expectNamedEverywhere(page, 'shop')
})

test('a split made meanwhile keeps what was typed, and a name that is refused after a click away is reported', async ({
  box,
  app: { page },
}) => {
  await box.spawn('shell', '--name', 'Other')
  await press(page, 'rename')
  await editor(page).fill('Half typed')
  await box.spawn('shell', '--split', 'shop', '--name', 'Beside')
  await expect(pane(page, 'Beside')).toBeVisible()
  await expect(editor(page)).toHaveValue('Half typed')

  await editor(page).fill('x'.repeat(201))
  await tab(page, 'Other').click()
  await expect(page.getByRole('alert')).toContainText('at most 200')
  await expect(keyboardOf(page, 'Other')).toBeFocused()
})
