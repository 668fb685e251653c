import { expect } from '@playwright/test'
import { press, test } from '../support/window-fixtures.ts'
import { keyboardOf } from '../support/window-parts.ts'

test("only the arrows move the palette's choice, and it stays in sight", async ({ app: { page } }) => {
  await expect(page.getByRole('combobox', { name: 'Folder' })).toBeVisible()
  await press(page, 'palette')
  const [field, options] = [
    page.getByRole('dialog').getByRole('combobox'),
    page.getByRole('dialog').getByRole('option'),
  ]
  const chosen = page.getByRole('dialog').getByRole('option', { selected: true })
  await options.nth(3).hover()
  await page.keyboard.press('PageDown')
  await expect(options.first()).toHaveAttribute('aria-selected', 'true')

  await page.keyboard.press('ArrowUp')
  await expect(options.last()).toHaveAttribute('aria-selected', 'true')
  await expect(chosen).toBeInViewport({ ratio: 1 })
  await expect(field).toHaveAttribute('aria-activedescendant', (await chosen.getAttribute('id'))!)
  await page.keyboard.press('ArrowDown')
  await expect(options.first()).toHaveAttribute('aria-selected', 'true')
  await expect(chosen).toBeInViewport({ ratio: 1 })

  await page.keyboard.type('etting')
  await page.keyboard.press('Home')
  await page.keyboard.type('s')
  await expect(field).toHaveValue('setting')
  await options.first().click()
  await expect(page.getByRole('dialog', { name: 'Settings' })).toBeVisible()
})

test('the arrows and a click put a suggested folder in the field, and Enter opens it', async ({
  box,
  app: { page },
}) => {
  box.folder('home/shed')
  await page.getByRole('radio', { name: 'Shell' }).check()
  const [field, list] = [
    page.getByRole('combobox', { name: 'Folder' }),
    page.getByRole('listbox', { name: 'Suggestions' }),
  ]
  await field.fill('~/sh')
  await expect(list.getByRole('option')).toHaveText(['~/shed', '~/shop'])
  await page.keyboard.press('ArrowUp')
  await expect(field).toHaveValue('~/shop')
  await page.keyboard.press('Escape')
  await expect(field).toHaveAttribute('aria-expanded', 'false')
  await page.keyboard.press('ArrowDown')
  await expect(list.getByRole('option', { selected: true })).toHaveText('~/shed')

  await list.getByRole('option', { name: '~/shop' }).click()
  await expect(list).toBeHidden()
  await expect(field).toHaveValue('~/shop')
  await page.keyboard.press('ArrowUp')
  await expect(list).toBeVisible()
  await page.keyboard.press('Enter')
  await expect(keyboardOf(page, 'shed')).toBeFocused()
})

test('no arrow is lost, however quickly the keys come, and Enter takes the item that they reached', async ({
  box,
  app: { page },
}) => {
  for (let number = 1; number <= 9; number++) box.folder(`home/tasks/task-${number}`)
  await page.getByRole('radio', { name: 'Shell' }).check()
  await page.getByRole('combobox', { name: 'Folder' }).fill('~/tasks/')
  await expect(page.getByRole('listbox', { name: 'Suggestions' }).getByRole('option')).toHaveCount(9)
  await Promise.all([...Array<string>(8).fill('ArrowDown'), 'ArrowUp', 'Enter'].map((key) => page.keyboard.down(key)))
  await expect(page.getByRole('tab')).toHaveText('task-7')
})
