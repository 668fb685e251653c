import { createBirpc } from 'birpc'
import { parentPort, workerData } from 'node:worker_threads'
import { collectWhenIdle } from '../../src-shared/node/idle-collector.ts'
import type { ScreenOptions } from '../host.ts'
import { Emulators, type EmulatorCalls, type EmulatorListener } from './emulators.ts'

/* Parsing and serializing run here, because in Electron the main thread also routes the keyboard. */

/** From a call, and not from the last, or a pane with a spinner would never be compressed. */
const COMPRESS_AFTER_MS = 5000
/** Of a core. Some panes may be at work, and an echo does not wait for this thread. */
const IDLE_SHARE = 0.2

const emulators = new Emulators(
  workerData as ScreenOptions,
  { report: (screen, event) => host.report(screen, event) },
  collectWhenIdle(IDLE_SHARE),
)

const host: EmulatorListener = createBirpc<EmulatorListener, EmulatorCalls>(emulators, {
  post: (data) => parentPort?.postMessage(data),
  on: (receive) => void parentPort?.on('message', receive),
  bind: 'functions',
  eventNames: ['report'],
  // An emulator that has thrown parses nothing more, so the thread ends and the host starts another.
  onFunctionError: (error) =>
    process.nextTick(() => {
      throw error
    }),
})

let compressing: NodeJS.Timeout | undefined
parentPort?.on('message', () => {
  compressing ??= setTimeout(() => {
    compressing = undefined
    void emulators.compress()
  }, COMPRESS_AFTER_MS)
})
