import { resolveHome } from '../../src-client/address.ts'
import { toFailure } from '../../src-shared/errors.ts'
import type { Parting } from '../../src-shared/model.ts'
import type { ServeOptions, StartReport } from '../../src-shared/serve.ts'
import { logError } from '../system/log.ts'
import { startCore } from './core.ts'

/* The core's own process under `callsign serve`. The command line starts it, and hears here how the start went. */

const { port, detach } = JSON.parse(process.argv[2] ?? '{}') as ServeOptions
const tell = (report: StartReport): Promise<unknown> => new Promise((resolve) => process.send?.(report, resolve))

// A fault in one handler is no reason to end every agent.
process.on('uncaughtException', (error) => logError('running', error))
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => undefined)

try {
  const onStopRequest = (parting: Parting): void => void core.stop(parting).finally(() => process.exit())
  const core = await startCore({ home: resolveHome(), port, isInApp: false, onStopRequest })
  const stop = (): void => onStopRequest('endPanes')
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, stop)
  if (!detach) process.on('disconnect', stop)
  await tell({})
} catch (error) {
  await tell({ error: toFailure(error) })
  process.exit(1)
}
