import type { Pane } from '../../src-shared/model.ts'
import { useCall } from '../core/use-call.ts'

/** What starting an ended pane again will do about its folder, if that is missing. */
export function useRemedyLabel({ cwd, project, worktree, state }: Pane): string | undefined {
  const gonePath = worktree?.gone && worktree.path
  const list = useCall('worktreeList', gonePath ? { cwd: project } : undefined, { round: [gonePath, state] }).value
  const near = useCall('completeFolder', !gonePath && state === 'failed' ? { path: cwd } : undefined).value
  if (!gonePath) return near && !near.folders.includes(cwd) ? 'Retry or Locate…' : undefined
  return list?.gone.some(({ path, obstacle }) => path === gonePath && obstacle) ? 'Choose Folder…' : 'Recreate Worktree'
}
