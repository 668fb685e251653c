import { createBirpc } from 'birpc'
import { parentPort, workerData } from 'node:worker_threads'
import type { ScreenOptions } from '../host.ts'
import { Emulators, type EmulatorCalls, type EmulatorListener } from './emulators.ts'

/* Parsing and serializing run here, because in Electron the main thread also routes the keyboard. */

const emulators = new Emulators(workerData as ScreenOptions, { report: (screen, event) => host.report(screen, event) })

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
