import { expect } from 'vitest'
import { test } from './fixtures.ts'

/** Like Codex on a busy machine: late to stop itself, late to come back, and it throws away the keys that came meanwhile. */
const slowAgent = (stopsAfterMs: number) => String.raw`#!/usr/bin/env node
const { setTimeout: sleep } = require('node:timers/promises')
const print = (text) => process.stdout.write(text)
const report = (state) => print('\x1b]7501;state=' + state + ':app=codex\x07')
const drawBox = () => print('\x1b[H› \x1b[2mAsk anything\x1b[m\x1b[3G')
let isAway = false

async function suspend() {
  isAway = true
  print('\x1b[?1049l\x1b[?2004l')
  await sleep(${stopsAfterMs})
  process.kill(process.pid, 'SIGSTOP')
  print('\x1b[?2004h\x1b[?1049h')
  await sleep(500)
  isAway = false
  drawBox()
}

process.stdin.setRawMode(true).on('data', (keys) => {
  if (isAway) return
  if (keys.includes('\x1a')) return suspend()
  print('\r\n\nheard: ' + keys)
  report('working')
})
print('\x1b[?2004h\x1b[?1049h')
drawBox()
report('idle')
`

test.for([0, 2000])(
  'a prompt sent straight after Ctrl+Z reaches an agent that stops %i ms later',
  async (ms, { box }) => {
    box.write('bin/codex', slowAgent(ms), 0o755)
    const { id } = await box.spawn('codex')
    await box.waitForState(id, 'idle')
    await box.call('send', { target: id, text: '\x1a', raw: true })
    expect(await box.call('send', { target: id, text: 'still there' })).toMatchObject({ state: 'working' })
    expect(await box.screen(id)).toContain('heard: still there')
  },
)
