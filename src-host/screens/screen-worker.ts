import { parentPort, workerData } from 'node:worker_threads'
import { Emulator, type ScreenOptions } from './emulator.ts'
import type { FromWorker, ScreenCommand, ScreenReport, ToWorker } from './screen-messages.ts'
import { piecesOf, ScreenTurns, type Work } from './screen-turns.ts'

/* Parsing and serializing run here, because in Electron the main thread also routes the keyboard. */

const emulators = new Map<number, Emulator>()
const turns = new ScreenTurns()
let options = workerData as ScreenOptions

parentPort?.on('message', (message: ToWorker) => {
  if (message.type === 'options') {
    options = message.options
    for (const emulator of emulators.values()) emulator.setOptions(options)
  } else {
    turns.add(message.screen, obey(message.screen, message))
  }
})

function* obey(screen: number, message: ScreenCommand): Work {
  const report = (event: ScreenReport): void => parentPort?.postMessage({ ...event, screen } satisfies FromWorker)
  if (message.type === 'create') emulators.set(screen, new Emulator(message.size, options, report))
  const emulator = emulators.get(screen)
  if (!emulator) return
  switch (message.type) {
    case 'create':
      break
    case 'write':
      for (const piece of piecesOf(message.data)) yield emulator.write(piece)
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
}
