import { rmSync } from 'node:fs'
import { expect, onTestFinished, test, vi } from 'vitest'
import { listProcesses } from '../../src-host/processes/process-table.ts'
import { Sandbox } from '../support/sandbox.ts'

test.each(['Sun Dec  6 13:14:33 2026', 'So  6 Dez 13:14:33 2026', '2026年12月06日 13時14分33秒', '6 12 2026'])(
  'processes are read whatever form the locale gives their start time: %s',
  async (started) => {
    const box = new Sandbox()
    const rows = [
      '  12     1    12     0 ??       Ss   /usr/sbin/daemon 1 2 3 4 five S six',
      '2026    12  2026    27 ttys001  T+   /bin/sleep 600',
      '  27    12    27    -1 ?        Z    [sh] <defunct>',
    ]
    box.script('ps', `cat '${box.write('listing', rows.map((row) => `${started}     ${row}\n`).join(''))}'`)
    vi.stubEnv('PATH', box.env['PATH'])
    onTestFinished(() => {
      vi.unstubAllEnvs()
      rmSync(box.root, { recursive: true })
    })
    expect(await listProcesses()).toMatchObject([
      { pid: 12, parent: 1, key: `12 ${started}`, terminal: undefined, isSuspended: false },
      { pid: 2026, group: 2026, frontGroup: 27, terminal: 'ttys001', isSuspended: true, words: ['sleep', '600'] },
    ])
  },
)
