import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { addressFile } from '../../src-client/address.ts'
import { Reporter } from '../../src-main/agents/embedded/launch-client.ts'
import { missedReports } from '../../src-main/agents/embedded/missed-reports.ts'
import { listenOnSocket } from '../../src-main/server/socket-server.ts'
import { writePrivateFile } from '../../src-main/system/files.ts'

test('a report is kept for a core that listens, but has yet to publish its token', async () => {
  const home = mkdtempSync(join(tmpdir(), 'callsign-test-'))
  vi.stubEnv('CALLSIGN_HOME', home)
  writePrivateFile(addressFile(home), '')
  const socket = await listenOnSocket({ home } as never, 'new')
  writePrivateFile(addressFile(home), JSON.stringify({ socket: socket.path, port: 1, token: 'old' }))
  const reporter = new Reporter()
  onTestFinished(() => {
    reporter.close()
    socket.close()
    vi.unstubAllEnvs()
    rmSync(home, { recursive: true })
  })

  expect(await reporter.report('cleared')).toEqual({})
  expect(missedReports(home)).toMatchObject([{ payload: 'cleared' }])
})
