import type { Operation } from './operation.ts'

/** Programs ask the terminal for its colours to choose a theme, and the core answers for the window. */
export const setColours: Operation<'setColours', 'core'> = ({ core }, colours) => {
  core.setColours(colours)
  return {}
}
