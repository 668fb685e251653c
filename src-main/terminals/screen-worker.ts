import { parentPort, workerData } from 'node:worker_threads'
import { Emulator, type ScreenOptions } from './emulator.ts'
import type { FromWorker, ScreenReport, ToWorker } from './screen-messages.ts'

/* Parsing and serializing run here, because in Electron the main thread also routes the keyboard. */

const emulators = new Map<number, Emulator>()
let options = workerData as ScreenOptions

parentPort?.on('message', (message: ToWorker) => {
  if (message.type === 'options') {
    options = message.options
    for (const emulator of emulators.values()) emulator.setOptions(options)
    return
  }
  const { screen } = message
  const report = (event: ScreenReport): void => parentPort?.postMessage({ ...event, screen } satisfies FromWorker)
  if (message.type === 'create') emulators.set(screen, new Emulator(message.size, options, report))
  const emulator = emulators.get(screen)
  if (!emulator) return
  switch (message.type) {
    case 'create':
      break
    case 'write':
      emulator.write(message.data)
      report({ type: 'parsed', length: message.data.length })
      break
    case 'resize':
      emulator.resize(message.size)
      break
    case 'capture':
      report({ type: 'answer', answer: emulator.capture(message.lines) })
      break
    case 'snapshot':
    case 'frame':
    case 'lastLines':
    case 'inputArea':
      report({ type: 'answer', answer: emulator[message.type]() })
      break
    case 'dispose':
      emulator.dispose()
      emulators.delete(screen)
  }
})
