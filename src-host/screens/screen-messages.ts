import type { Size, Snapshot } from '../../src-shared/protocol.ts'
import type { InputArea } from '../host.ts'
import type { Capture, EmulatorEvent, ScreenOptions } from './emulator.ts'

export type ScreenCommand =
  | { type: 'create'; size: Size }
  | { type: 'write'; data: string }
  | { type: 'resize'; size: Size }
  | { type: 'snapshot' }
  | { type: 'frame' }
  | { type: 'capture'; lines?: number }
  | { type: 'lastLines' }
  | { type: 'inputArea' }
  | { type: 'dispose' }

export type Answer = Snapshot | Capture | InputArea | string

/** A screen's answers come in the order of its questions. */
export type ScreenReport = EmulatorEvent | { type: 'parsed'; length: number } | { type: 'answer'; answer: Answer }

export type ToWorker = (ScreenCommand & { screen: number }) | { type: 'options'; options: ScreenOptions }
export type FromWorker = ScreenReport & { screen: number }
