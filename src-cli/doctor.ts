import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import { BUNDLES } from '../src-main/system/bundles.ts'
import type { Diagnosis } from '../src-shared/doctor.ts'
import { callIfRunning } from './call.ts'
import { coreRuntime } from './serve.ts'

/** From the running core, since its PATH is the one in use; with none, from a process that starts as a core would. */
export async function diagnose(): Promise<Diagnosis> {
  const fromCore = await callIfRunning('doctor', {})
  if (fromCore) return fromCore
  const { stdout } = await promisify(execFile)(coreRuntime(), [BUNDLES.doctor])
  return JSON.parse(stdout) as Diagnosis
}
