import { expect } from 'vitest'
import { test } from './fixtures.ts'

test('a pane is busy with any job in front or suspended, and not at a prompt', async ({ box }) => {
  const client = await box.connect()
  const busy = async () => (await client.call('busyPanes', {})).busy.map(({ title, doing }) => `${title}: ${doing}`)
  await box.spawn('shell', '--name', 'Shell')
  await box.spawn('shell', '--name', 'Over', '--', 'true')
  box.script('build', 'read -r line')
  const steps: [keys: string, doing?: RegExp][] = [
    ['sleep 300\r', /^Shell: running sleep 300$/],
    ['\x1a', /^Shell: suspended sleep 300$/],
    ['bg\r'],
    ['build\r', /^Shell: running sh /],
    ['\r'],
    ['sh\r'],
    ['cat -u\r', /^Shell: running cat -u$/],
    ['\x04'],
    ['exit\r'],
    ['exec cat\r', /^Shell: running cat$/],
  ]
  for (const [text, doing] of steps) {
    await client.call('send', { target: 'Shell', text, raw: true })
    await expect.poll(busy).toEqual(doing ? [expect.stringMatching(doing)] : [])
  }
  await box.spawn('shell', '--name', 'Command', '--', 'sh', '-c', 'read -r line')
  await expect.poll(busy).toContain('Command: running sh -c read -r line')
  box.script('codex', 'cat')
  await box.spawn('codex', '--name', 'Slow', '--prompt', 'Begin')
  expect(await busy()).toContain('Slow: has an unsent prompt')
})
