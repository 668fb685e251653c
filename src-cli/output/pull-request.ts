import type { OutputOf } from '../../src-shared/contract/operations.ts'
import { describeState } from '../../src-shared/pull-requests.ts'
import { printable, printableLines } from './text.ts'

export function describePullRequest({ pullRequest, created, output }: OutputOf<'worktreePullRequest'>): string {
  const said = `${created ? 'Opened' : 'Updated'} #${pullRequest.number} (${describeState(pullRequest)}): ${pullRequest.url}`
  return [output && printableLines(output), printable(said)].filter(Boolean).join('\n')
}
