import type { OutputOf } from './contract/operations.ts'

/** A pane whose end would cut something short. */
export type BusyPane = OutputOf<'busyPanes'>['busy'][number]
