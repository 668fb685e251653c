import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import { desktopEnvironment, ELECTRON, OFFLINE } from '../support/desktop-app.ts'
import { firstLine, type Display } from '../support/display.ts'
import { ROOT } from '../support/sandbox.ts'
import type { BenchBox } from './measure.ts'
import { untilDrawn, type Sight } from './window.ts'

const PROBE = join(import.meta.dirname, 'launch-probe.cjs')

/** Starts the app as a person does, with no debugger and no flag for the GPU. Closing it ends its panes. */
export async function launchApp(box: BenchBox, display: Display, sight: Sight, folder = ROOT) {
  const env = { ...desktopEnvironment(box, display), PAGE_SCRIPT: `(${String(untilDrawn)})(${JSON.stringify(sight)})` }
  const began = Date.now()
  const app = spawn(ELECTRON!, ['--require', PROBE, OFFLINE, folder], {
    env,
    stdio: ['ignore', 'pipe', 'ignore'],
  })
  const exited = once(app, 'exit')
  return {
    pid: app.pid!,
    msUntilDrawn: Number(await firstLine(app.stdout)) - began,
    async [Symbol.asyncDispose]() {
      app.kill('SIGTERM')
      await exited
    },
  }
}
