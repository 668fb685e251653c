import type { OutputOf } from './contract/operations.ts'

export type Diagnosis = OutputOf<'doctor'>
export type AgentFinding = Diagnosis['agents'][number]
export type HostFinding = NonNullable<Diagnosis['host']>
export type ProgramFinding = Diagnosis['git']
export type Finding = Pick<ProgramFinding, 'problem'>
