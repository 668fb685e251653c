import type { Operation } from './operation.ts'

export const queueList: Operation<'queueList', 'targets'> = ({ targets }, { target }) => targets.pane(target)
