import type { Operation } from './operation.ts'

export const showPanes: Operation<'showPanes'> = () => ({})
