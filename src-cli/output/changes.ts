import type { OutputOf } from '../../src-shared/contract/operations.ts'
import { printable } from './text.ts'

export function describeChanges({ files }: OutputOf<'changes'>): string {
  return files.map(({ path }) => printable(path)).join('\n')
}
