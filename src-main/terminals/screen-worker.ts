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
  const emulator = emulators.get(screen)
  switch (message.type) {
    case 'create':
      emulators.set(screen, new Emulator(message.size, options, report))
      break
    case 'write':
      emulator?.write(message.data, () => report({ type: 'parsed', length: message.data.length }))
      break
    case 'resize':
      emulator?.resize(message.size)
      break
    case 'snapshot':
      emulator?.whenParsed(() => report({ type: 'answer', answer: emulator.snapshot() }))
      break
    case 'frame':
      emulator?.whenParsed(() => report({ type: 'answer', answer: emulator.frame() }))
      break
    case 'capture':
      emulator?.whenParsed(() => report({ type: 'answer', answer: emulator.capture(message.lines) }))
      break
    case 'lastLines':
      emulator?.whenParsed(() => report({ type: 'answer', answer: emulator.lastLines() }))
      break
    case 'inputArea':
      emulator?.whenParsed(() => report({ type: 'answer', answer: emulator.inputArea() }))
      break
    case 'dispose':
      emulator?.dispose()
      emulators.delete(screen)
  }
})
