import type { Operation } from './operation.ts'

export const projects: Operation<'projects'> = async ({ history }) => ({ projects: await history.projects() })
