import type { OutputOf } from './contract/operations.ts'

export type Diagnosis = OutputOf<'doctor'>
export type AgentFinding = Diagnosis['agents'][number]
export type ProgramFinding = Diagnosis['git']
export type Finding = Pick<ProgramFinding, 'problem'>
