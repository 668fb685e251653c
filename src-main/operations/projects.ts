import type { Project } from '../../src-shared/history.ts'
import { PROJECTS } from '../conversations/history/listing.ts'
import type { Operation } from './operation.ts'

/** It counts every conversation, and a window asks at each change, so the history thread does it while there is one. */
export const projects: Operation<'projects'> = async ({ history, store }) => ({
  projects: await history.thread.ask((calls) => calls.projects()).catch(() => store.all<Project>(PROJECTS)),
})
