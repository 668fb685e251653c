import { recall, remember } from '../window/storage.ts'

/* What the launcher keeps from one launch to the next. Those with a second part are for one agent or one project. */

type Key =
  | 'lastKind'
  | 'lastAgent'
  | 'lastMode'
  | 'lastPlace'
  | `lastModel:${string}`
  | `usedModels:${string}`
  | `lastPermissionMode:${string}`
  | `lastBase:${string}`

const KEPT_MODELS = 8

export function last(key: Key): string {
  const value = recall('localStorage', key)
  return typeof value === 'string' ? value : ''
}

export function keep(key: Key, value: string): void {
  remember('localStorage', key, value)
}

/** The latest first. */
export function usedModels(kind: string): string[] {
  return last(`usedModels:${kind}`).split('\n').filter(Boolean)
}

export function keepModel(kind: string, model: string): void {
  keep(`lastModel:${kind}`, model)
  keep(
    `usedModels:${kind}`,
    [...new Set([model, ...usedModels(kind)])].filter(Boolean).slice(0, KEPT_MODELS).join('\n'),
  )
}
