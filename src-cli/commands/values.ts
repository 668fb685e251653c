import { InvalidArgumentError } from 'commander'
import { PANE_STATES } from '../../src-shared/contract/choices.ts'
import type { PaneState } from '../../src-shared/model.ts'

export function wholeNumber(min: number, max: number = Number.MAX_SAFE_INTEGER): (text: string) => number {
  return (text) => {
    const value = /^\d+$/.test(text) ? Number(text) : Number.NaN
    if (value >= min && value <= max) return value
    const range = max === Number.MAX_SAFE_INTEGER ? `of ${min} or more` : `from ${min} to ${max}`
    throw new InvalidArgumentError(`It must be a whole number ${range}.`)
  }
}

export function parseSeconds(text: string): number {
  if (!/^(\d+\.?\d*|\.\d+)$/.test(text))
    throw new InvalidArgumentError('It must be a number of seconds, such as 30 or 0.5.')
  return Number(text)
}

export function parseStates(text: string): PaneState[] {
  return text.split(',').map((word) => {
    const state = PANE_STATES.find((known) => known === word.trim())
    if (!state) throw new InvalidArgumentError(`The states are ${PANE_STATES.join(', ')}.`)
    return state
  })
}
