import { writeFileSync } from 'node:fs'
import { monitorEventLoopDelay } from 'node:perf_hooks'
import { isMainThread } from 'node:worker_threads'

/* Loaded into the core through NODE_OPTIONS. Each SIGUSR2 writes out the delays since the last. */

if (isMainThread && process.argv[1]?.endsWith('serve.js')) {
  const delays = monitorEventLoopDelay({ resolution: 1 })
  delays.enable()
  process.on('SIGUSR2', () => {
    writeFileSync(process.env['LOOP_DELAYS']!, `${delays.percentile(99) / 1e6} ${delays.max / 1e6}\n`)
    delays.reset()
  })
}
