import type { FromMain, Machine } from './wire.ts'

/* What the parts of the stand-in's `electron` module share. */

export const machine: Machine = JSON.parse(process.env['STAND_IN_MACHINE'] ?? '')
export const readiness = { isReady: false }
export const tell = (message: FromMain) => void process.send?.(message)

export function requireReady(what: string) {
  if (!readiness.isReady) throw new Error(`${what} can be used only once the app is ready`)
}
