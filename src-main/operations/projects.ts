import { projectsIn } from '../history/listing.ts'
import type { Operation } from './operation.ts'

export const projects: Operation<'projects'> = ({ store }) => ({ projects: projectsIn(store) })
