import { expect, type Page } from '@playwright/test'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Sandbox } from './sandbox.ts'
import { keyboardOf, pane } from './window-parts.ts'

/** A program that prints `output` once it gets a line, and then writes down every byte it is sent. */
export async function recorder(box: Sandbox, output = '') {
  const script = `read -r go; stty raw -echo; : > got; printf '${output}listening'; exec cat >> got`
  await box.spawn('shell', '--name', 'Recorder', '--', 'sh', '-c', script)
  return {
    begin: async () => {
      await box.call('send', { target: 'Recorder', text: '\r', raw: true })
      await box.waitForText('Recorder', 'listening')
    },
    got: () => readFileSync(join(box.project, 'got'), 'utf8'),
  }
}

/** A recorder that is listening, and has the window's keyboard. */
export async function focusedRecorder(box: Sandbox, page: Page, output = '') {
  const { begin, got } = await recorder(box, output)
  await expect(keyboardOf(page, 'Recorder')).toBeFocused()
  await begin()
  await expect(pane(page, 'Recorder')).toContainText('listening')
  return got
}
