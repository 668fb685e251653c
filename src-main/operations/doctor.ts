import { examine } from '../doctor/examine.ts'
import type { Operation } from './operation.ts'

/** With the core's own variables, which is what a pane opened from a window gets. */
export const doctor: Operation<'doctor', 'home' | 'environmentKnown'> = async ({ home, environmentKnown }) =>
  examine({ home, corePid: process.pid, loginProblem: await environmentKnown })
