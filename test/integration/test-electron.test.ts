import { cpSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { ROOT } from '../support/sandbox.ts'
import { test } from './fixtures.ts'

test.skipIf(process.platform !== 'linux' || process.arch !== 'x64')(
  'the tests go on in Chromium when neither source of Electron answers, unless one is required (needs Linux x64)',
  async ({ stopped: box }) => {
    const checkout = box.folder('checkout')
    for (const path of ['scripts', 'src-cli', 'src-shared', 'package.json'])
      cpSync(join(ROOT, path), join(checkout, path), { recursive: true })
    box.write('checkout/node_modules/electron/install.js', 'throw new Error("offline")')
    symlinkSync(join(ROOT, 'node_modules', 'which'), join(checkout, 'node_modules', 'which'))
    box.script('micromamba', 'echo "the channel is down" >&2; exit 1')
    const setUp = (...args: string[]) => box.exec(process.execPath, [join(checkout, 'scripts', 'electron.ts'), ...args])

    const { code, stderr } = await setUp()
    expect(stderr).toMatch(/the channel is down[^]*No Electron could be had, so the window's tests run in Chromium/)
    expect(code).toBe(0)
    expect((await setUp('--require')).code).toBe(1)
  },
)
