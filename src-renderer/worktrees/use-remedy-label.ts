import { useCallback } from 'react'
import type { Pane } from '../../src-shared/model.ts'
import type { CoreHandle } from '../core/handle.ts'
import { useAnswer } from '../core/use-answer.ts'

/** What starting an ended pane again will do about its folder, if that is missing. */
export function useRemedyLabel({ cwd, project, worktree, state }: Pane): string | undefined {
  const gonePath = worktree?.gone && worktree.path
  const ask = useCallback(
    async (core: CoreHandle) => {
      if (gonePath) {
        const { gone } = await core.call('worktreeList', { cwd: project })
        return gone.some(({ path, obstacle }) => path === gonePath && obstacle) ? 'Choose Folder…' : 'Recreate Worktree'
      }
      if (state !== 'failed') return undefined
      const { folders } = await core.call('completeFolder', { path: cwd })
      return folders.includes(cwd) ? undefined : 'Retry or Locate…'
    },
    [cwd, project, gonePath, state],
  )
  return useAnswer(ask).value ?? (gonePath ? 'Recreate Worktree' : undefined)
}
