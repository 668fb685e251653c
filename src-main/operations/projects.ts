import type { Operation } from './operation.ts'

export const projects: Operation<'projects', 'history'> = async ({ history }) => ({
  projects: await history.projects(),
})
