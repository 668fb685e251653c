import { expect } from '@playwright/test'
import { spawnSync } from 'node:child_process'
import { copyFileSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { openShell, SHELLS } from '../support/shells.ts'
import { testWith } from './fixtures.ts'
import { claude } from './real-agents.ts'

const test = testWith(claude)

test("claude: the user's own hooks run beside Callsign's, from their settings and from --settings", async ({
  rig,
  box,
}) => {
  const hook = (word: string) => ({
    hooks: { UserPromptSubmit: [{ hooks: [{ type: 'command', command: `echo ${word} >> hooks-ran` }] }] },
  })
  box.write('home/shop/.claude/settings.json', hook('file'))
  await rig.turn(await rig.open('--', '--settings', JSON.stringify(hook('flag'))), 'hello hooks')
  expect(readFileSync(join(box.project, 'hooks-ran'), 'utf8').trim().split('\n').sort()).toEqual(['file', 'flag'])
})

test('claude: behind a wrapper script it is still followed, and a nested run with the very same flags is not', async ({
  rig,
  box,
}) => {
  rmSync(join(box.bin, 'claude'))
  box.script('claude', `export PANE_FLAGS="$1 $2 $3"; ${claude.executable} "$@"`)
  const pane = await rig.open('--', ...claude.askFirst)
  const { sessionId } = await rig.turn(pane, 'the real job')
  rig.model.on('nest it', { command: `claude $PANE_FLAGS -p 'the inner job'` })
  await rig.send(pane, 'nest it', '--wait')
  expect(await rig.approve(pane)).toMatchObject({ sessionId, title: 'the real job' })
  expect(rig.model.turnsWith('the inner job')).toHaveLength(1)
})

test('claude: the left arrow does not move the conversation into the shared daemon', async ({ rig }) => {
  const pane = await rig.open()
  const { sessionId } = await rig.turn(pane, 'stay here')
  await rig.keys(pane, '\x1b[D')
  expect((await rig.turn(pane, 'still the same')).sessionId).toBe(sessionId)
})

test('claude: a conversation that is open in one pane is not taken by another until the first lets go', async ({
  rig,
  box,
}) => {
  const [holder, other] = [await rig.open('--name', 'Held'), await rig.open()]
  const { sessionId } = await rig.turn(holder, 'the only job')
  await rig.send(other, `/resume ${sessionId}`)
  await rig.expectPane(other).toMatchObject({ sessionUnknown: expect.stringContaining(holder.id) })
  expect((await box.show(sessionId)).id).toBe(holder.id)
  await box.json(['close', holder.id])
  await rig.expectPane(other).toMatchObject({ sessionId, title: 'Held' })
})

test('claude: a first prompt waits out the trust dialog, and has the tools', async ({ rig, box }) => {
  const pane = await box.spawn('claude', '--cwd', box.folder('untrusted'), '--prompt', 'after the dialog')
  await box.waitForState(pane.id, 'blocked')
  // The dialog stays up for longer than an agent is given to list the tools.
  expect(await box.refusal(['wait', pane.id, '--state', 'idle', '--timeout', '6'])).toMatchObject({ code: 'TIMEOUT' })
  await rig.answer(pane, '\x1b[B')
  await rig.answer(pane, '\r', '❯ Yes')
  expect(await box.waitForState(pane.id, 'idle')).toMatchObject({
    sessionId: claude.savedUnder(box, 'after the dialog')[0],
  })
  expect(rig.model.turnsWith('after the dialog')[0]?.offered).toContain('spawn')
})

test('claude: a pane whose transcript has gone is not started on something else', async ({ rig, box }) => {
  const pane = await rig.open('--name', 'Kept')
  const { sessionId } = await rig.turn(pane, 'soon gone')
  await box.restart()
  rmSync(join(box.home, '.claude', 'projects'), { recursive: true })
  expect((await box.refusal(['send', pane.id, 'hello'])).message).toContain(
    `no saved conversation with the id ${sessionId}`,
  )
  expect(await box.show(pane.id)).toMatchObject({ state: 'failed', title: 'Kept' })
  expect(await box.show(pane.id)).not.toHaveProperty('sessionId')
})

test('claude: /cd moves the conversation, and a restart resumes it in the new folder', async ({ rig, box }) => {
  const web = box.folder('home/shop/web')
  const pane = await rig.open()
  const { sessionId } = await rig.turn(pane, 'before the move')
  await rig.send(pane, '/cd web')
  await rig.turn(pane, 'after the move')
  await rig.expectPane(pane).toMatchObject({ sessionId, cwd: web, title: 'before the move' })
  await box.restart()
  expect(await rig.turn(pane, 'after the restart')).toMatchObject({ sessionId, cwd: web })
})

test('claude: a slow wrapper that prints a banner and picks its own config folder loses neither prompt nor id', async ({
  rig,
  box,
}) => {
  const config = box.folder('work-account')
  copyFileSync(join(box.home, '.claude.json'), join(config, '.claude.json'))
  rmSync(join(box.bin, 'claude'))
  box.script('claude', `echo Loading; sleep 12; CLAUDE_CONFIG_DIR=${config} exec ${claude.executable} "$@"`)
  const { sessionId } = await rig.open('--prompt', 'hello wrapper')
  expect(rig.model.turnsWith('hello wrapper')).toMatchObject([{ sessionId }])
})

test('claude: a shell in the background does not keep it working', async ({ rig, box }) => {
  const pane = await rig.open('--', ...claude.askFirst, '--allowedTools', 'Bash')
  rig.model.on('serve it', { command: 'echo $CLAUDE_CODE_MCP_AUTO_BACKGROUND_MS > limit; tail -f /dev/null' })
  await rig.send(pane, 'serve it')
  await box.waitForText(pane.id, 'ctrl\\+b')
  await rig.keys(pane, '\x02')
  expect((await box.waitForState(pane.id, 'idle')).lastTurn).toEqual({ outcome: 'done' })
  await rig.turn(pane, 'the next job')
  // Nor does it put a call to one of Callsign's tools there before that has timed out.
  expect(Number(readFileSync(join(box.project, 'limit'), 'utf8'))).toBeGreaterThan(600_000)
})

test('claude: its config folder is kept when it hides that from its hooks', async ({ rig, box }) => {
  test.skip(
    spawnSync('bwrap', ['--version']).status !== 0,
    'Claude Code hides variables only where bubblewrap is installed',
  )
  const config = box.folder('work-account')
  copyFileSync(join(box.home, '.claude.json'), join(config, '.claude.json'))
  const env = { CLAUDE_CONFIG_DIR: config, CLAUDE_CODE_SUBPROCESS_ENV_SCRUB: '1' }
  const { sessionId, ...pane } = await rig.send(await box.json(['spawn', 'claude'], env), 'hello there', '--wait')
  expect(rig.model.turnsWith('hello there')).toMatchObject([{ sessionId, offered: expect.arrayContaining(['spawn']) }])
  await box.restart()
  expect((await rig.send(pane, 'once more', '--wait')).sessionId).toBe(sessionId)
})

test('claude: a policy against added plugins stops it neither in a pane nor in a shell', async ({ rig, box }) => {
  box.write('etc/claude-code/managed-settings.json', { disableSideloadFlags: true })
  rmSync(join(box.bin, 'claude'))
  const mount = `mount -t overlay overlay -o lowerdir=${box.root}/etc:/etc /etc`
  box.script('claude', `exec unshare --mount sh -c '${mount} && exec ${claude.executable} "$@"' sh "$@"`)
  test.skip((await box.exec('claude', ['--version'])).code !== 0, 'A policy needs a mount namespace to be tried in')

  const shell = await openShell(box, SHELLS[0]!)
  await rig.send(shell, 'claude')
  for (const { id } of [await box.spawn('claude'), shell]) {
    const pane = await box.waitForState(id, 'idle')
    expect(await rig.send(pane, `hello ${id}`, '--wait')).toMatchObject({
      lastTurn: { outcome: 'done' },
      sessionUnknown: expect.stringContaining('a policy'),
    })
  }
})
