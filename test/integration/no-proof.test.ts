import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { test } from './fixtures.ts'

test('an agent that reports nothing still takes its prompt and its name, and its id is absent with a reason', async ({
  box,
}) => {
  const panes = await Promise.all(
    ['claude', 'codex', 'opencode'].map((kind) => box.spawn(kind, '--name', kind, '--prompt', 'hello')),
  )
  for (const { id, kind } of panes) {
    await box.waitForText(id, 'heard: hello')
    await expect
      .poll(() => box.show(id))
      .toMatchObject({
        state: 'running',
        title: kind,
        untracked: true,
        sessionUnknown: expect.stringContaining('too old'),
      })
    expect(await box.show(id)).not.toHaveProperty('sessionId')
  }
})

test("a CLI that rejects Callsign's flags is started again with the user's alone", async ({ box }) => {
  box.script(
    'codex',
    `case "$*" in *--no-daemon*) echo "error: unexpected argument '--no-daemon' found"; exit 2;; esac; echo "up: $*"; cat`,
  )
  const { id } = await box.spawn('codex', '--', '-m', 'small')
  expect(await box.waitForText(id, '^up: -m small$')).toMatchObject({
    sessionUnknown: expect.stringContaining('rejects the flags'),
  })
})

test("a CLI that rejects the user's own flag is left as it ended", async ({ box }) => {
  box.script('codex', `echo "error: unexpected argument '--typo' found"; exit 2`)
  const { id } = await box.spawn('codex', '--', '--typo')
  expect(await box.waitForState(id, 'exited')).toMatchObject({ exitCode: 2 })
  expect(await box.screen(id)).toContain('--typo')
  expect(await box.show(id)).not.toHaveProperty('untracked')
})

test('a headless run that fails, and an agent that a person turned down, are not run again', async ({ box }) => {
  box.script('codex', 'echo run >> runs; echo asks; [ "$ASK" ] && read -r answer; exit 1')
  const headless = await box.spawn('codex', '--', 'exec', 'the job')
  const asking = await box.json(['spawn', 'codex'], { ASK: 'yes' })
  await box.waitForText(asking.id, 'asks')
  await box.call('send', { target: asking.id, text: 'no\r', raw: true })
  for (const { id } of [headless, asking]) await box.waitForState(id, 'exited')
  expect(readFileSync(join(box.project, 'runs'), 'utf8')).toBe('run\nrun\n')
})

test('text is never typed into a dialog at start', async ({ box }) => {
  box.script('claude', 'echo "Trust this folder? Enter to confirm"; cat')
  const { id } = await box.spawn('claude', '--prompt', 'first')
  await box.waitForState(id, 'blocked')
  expect((await box.refusal(['send', id, 'second'])).code).toBe('BLOCKED')
  expect(await box.screen(id)).toBe('Trust this folder? Enter to confirm')
})

test("a broken OPENCODE_TUI_CONFIG is passed on for OpenCode to report, and costs only the pane's id", async ({
  box,
}) => {
  box.script('opencode', 'echo "config: $OPENCODE_TUI_CONFIG"; cat')
  const config = box.write('tui.json', '{ "theme": ')
  const pane = await box.json(['spawn', 'opencode'], { OPENCODE_TUI_CONFIG: config })
  expect(await box.waitForText(pane.id, `config: ${config}`)).toMatchObject({
    sessionUnknown: expect.stringContaining('not valid JSON'),
  })
})
