import { expect, type Page } from '@playwright/test'
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { write } from '../support/agent-stores.ts'
import { IN_BROWSER, test } from '../support/window-fixtures.ts'
import { choose, seriousFaultsInBothThemes } from '../support/window-parts.ts'

const COMMAND = 'Import or Export Names…'
const button = (page: Page, name: string) => page.getByRole('dialog').getByRole('button', { name })
const report = (page: Page) => page.getByRole('dialog').getByRole('status')

async function importFile(page: Page, file: string | { name: string; mimeType: string; buffer: Buffer }) {
  const chooser = page.waitForEvent('filechooser')
  await button(page, 'Import…').click()
  await (await chooser).setFiles(file)
}

test(
  'a browser exports names and imports its own file, and says what was not taken',
  IN_BROWSER,
  async ({ box, app: { page } }) => {
    const { sessionId } = write.claude(box, { said: ['first', 'yes'] })
    await box.history()
    await box.call('rename', { target: sessionId, name: 'Mine' })
    await choose(page, COMMAND)
    const download = page.waitForEvent('download')
    await button(page, 'Export CSV').click()
    const text = readFileSync(await (await download).path(), 'utf8')
    expect(text).toContain(`claude,${sessionId},Mine,user`)

    const upload = (buffer: Buffer) => importFile(page, { name: 'names.csv', mimeType: 'text/csv', buffer })
    await upload(Buffer.from(`${text.replace('Mine', '<b>Café')}cursor,1,Lost\r\n`, 'utf16le'))
    await expect(report(page)).toContainText('0 taken, 1 kept as they were, 1 unreadable.')
    await expect(report(page).getByRole('listitem')).toHaveText([
      /^line 3 The agent "cursor"/,
      /^line 2 Kept “Mine”, not “<b>Café”/,
    ])
    expect(await seriousFaultsInBothThemes(page)).toEqual([])
    await button(page, 'Use the File’s Names Instead').click()
    await expect(report(page)).toContainText('1 taken')
    expect((await box.history()).conversations).toMatchObject([{ name: { text: '<b>Café' } }])

    await upload(Buffer.alloc(0))
    await expect(page.getByRole('alert')).toHaveText('Cannot import names.csv: it is empty. Nothing changed.')
    await upload(Buffer.alloc(6 * 1024 * 1024))
    await expect(page.getByRole('alert')).toContainText('at most 5 MiB')
  },
)

test('the app imports a file where it lies, and saves an export where it is told', async ({ box, launch, host }) => {
  test.skip(host !== 'desktop')
  const desktop = await launch()
  const page = await desktop.window()
  const saved = join(box.root, 'saved.json')
  // In the place of the system's dialog.
  await desktop.electron.evaluate(({ session }, path) => {
    session.defaultSession.once('will-download', (_event, item) => item.setSavePath(path))
  }, saved)
  await expect(page.getByRole('main')).toBeVisible()
  await choose(page, COMMAND)
  await importFile(page, box.write('names.csv', 'provider,sessionId,name\ncodex,abc,From a file\n'))
  await expect(report(page)).toContainText('1 taken')
  await button(page, 'Export JSON').click()
  await expect.poll(() => (existsSync(saved) ? readFileSync(saved, 'utf8') : '')).toContain('"name": "From a file"')
})
