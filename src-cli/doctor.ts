import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import { BUNDLES } from '../src-main/system/bundles.ts'
import type { Diagnosis } from '../src-shared/doctor.ts'
import { toFailure } from '../src-shared/errors.ts'
import { call } from './call.ts'
import { coreRuntime } from './serve.ts'

/** From the running core, since its PATH is the one in use; with none, from a process that starts as a core would. */
export async function diagnose(): Promise<Diagnosis> {
  try {
    return await call('doctor', {})
  } catch (error) {
    if (toFailure(error).code !== 'NOT_RUNNING') throw error
    const { stdout } = await promisify(execFile)(coreRuntime(), [BUNDLES.doctor])
    return JSON.parse(stdout) as Diagnosis
  }
}
