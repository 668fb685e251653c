import { expect } from '@playwright/test'
import { appendFileSync, existsSync, globSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import type { Pane } from '../../src-shared/model.ts'
import { testWith, type Rig } from './fixtures.ts'
import { claude } from './real-agents.ts'

const test = testWith(claude)

const ONCE_FOR_EACH = ['hook', 'hook', 'permission-hook', 'hook', 'hook']

/** Has Claude Code started by this command, and each of the hooks' commands note that it ran. */
function countCommands({ box }: Rig, start = claude.executable) {
  const ran = box.write('ran', '')
  rmSync(join(box.bin, 'claude'))
  box.script(
    'claude',
    `for name in hook permission-hook; do
      shim=${box.data}/run/claude/$name
      was=$(cat $shim)
      printf '#!/bin/sh\\necho %s >> ${ran}\\n%s\\n' $name "$was" > $shim
    done
    exec ${start} "$@"`,
  )
  return () => readFileSync(ran, 'utf8').split('\n').filter(Boolean)
}

/** After a start: a prompt that is given a title, a request, a new conversation, and a prompt in that. */
async function useEachHook(rig: Rig, pane: Pane) {
  const { box } = rig
  await box.json(['rename', pane.id, 'Given by a hook'])
  rig.model.on('make it', { command: 'touch made' })
  expect(await rig.send(pane, 'make it', '--wait')).toMatchObject({ state: 'blocked' })
  await box.json(['answer', pane.id, 'allow'])
  const { sessionId } = await box.waitForState(pane.id, 'idle')
  expect(rig.model.turnsWith('make it')).toMatchObject([{ sessionId }])
  expect(existsSync(join(box.project, 'made'))).toBe(true)
  await box.waitForText(pane.id, 'Given by a hook')
  await rig.send(pane, '/clear')
  await rig.turn(pane, 'the next job')
}

test('claude: its hooks start no process, and pass by a proxy', async ({ rig, box }) => {
  const ran = countCommands(rig)
  // The stand-in is no core, so a report that went through it would be made again by a command.
  const env = { HTTP_PROXY: rig.model.url, NO_PROXY: new URL(rig.model.url).host }
  const { id } = await box.json(['spawn', 'claude', '--', ...claude.askFirst], env)
  await useEachHook(rig, await box.waitForState(id, 'idle'))
  expect(ran()).toEqual([])
})

test('claude: its hooks go on after an upgrade has rewritten the mod, and after /reload-plugins', async ({
  rig,
  box,
}) => {
  const pane = await rig.open('--', ...claude.askFirst)
  const mods = globSync(`${box.data}/run/claude/hooks/**/mod.js`)
  expect(mods).toHaveLength(1)
  appendFileSync(mods[0]!, '\n// newer\n')
  await rig.send(pane, '/reload-plugins')
  await box.waitForText(pane.id, 'Reloaded')
  await useEachHook(rig, pane)
})

test('claude: where another mod refuses that one, each hook runs once, as a command', async ({ rig, box }) => {
  const refuse = `on('plugin.register', { name: 'callsign-hooks' }, () => ({ refuse: 'Not here' }))`
  box.write('guard/.claude-plugin/plugin.json', { name: 'guard' })
  box.write('guard/hooks/hooks.json', { modules: ['./mod.js'] })
  box.write('guard/hooks/mod.js', `export function register(on) { ${refuse} }`)
  const ran = countCommands(rig, `${claude.executable} --plugin-dir=${box.root}/guard`)
  await useEachHook(rig, await rig.open('--', ...claude.askFirst))
  expect(ran()).toEqual(ONCE_FOR_EACH)
})

test('claude: on a managed machine, where mods load but hear no hooks, each runs once, as a command', async ({
  rig,
  box,
}) => {
  box.write('etc/claude-code/managed-settings.json', { cleanupPeriodDays: 40 })
  const mount = `mount -t overlay overlay -o lowerdir=${box.root}/etc:/etc /etc`
  const canMount = (await box.exec('sh', ['-c', `unshare --mount ${mount}`])).code === 0
  test.skip(!canMount, 'A policy needs a mount namespace to be tried in')
  const ran = countCommands(rig, `unshare --mount sh -c '${mount} && exec ${claude.executable} "$@"' sh`)
  await useEachHook(rig, await rig.open('--', ...claude.askFirst))
  expect(ran()).toEqual(ONCE_FOR_EACH)
})
