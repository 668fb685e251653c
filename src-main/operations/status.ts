import type { Operation } from './operation.ts'

export const status: Operation<'status'> = (context) => context.status()
