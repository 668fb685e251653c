import { useEffect, useState } from 'react'
import type { OutputOf } from '../../src-shared/contract/operations.ts'
import { messageOf } from '../../src-shared/errors.ts'
import { useCore, useFromCore } from '../core/handle.ts'

type TaskList = OutputOf<'taskList'>
export type ListedTask = TaskList['tasks'][number]

export const hasWork = ({ changes }: ListedTask): boolean =>
  changes !== undefined && changes.added + changes.removed > 0

/** Each answer is followed by a question that the core holds until something has happened. */
export function useTaskList(project: string): { list?: TaskList; error?: string } {
  const core = useCore()
  const connected = useFromCore(() => core.connected)
  const [state, setState] = useState<{ list?: TaskList; error?: string }>({})
  useEffect(() => {
    let isWanted = connected
    const follow = async (after?: string): Promise<void> => {
      if (!isWanted) return
      try {
        const list = await core.call('taskList', { cwd: project, after })
        if (isWanted && list.version !== after) setState({ list })
        void follow(list.version)
      } catch (error) {
        if (isWanted) setState(({ list }) => ({ list, error: messageOf(error) }))
      }
    }
    void follow()
    return () => {
      isWanted = false
    }
  }, [core, connected, project])
  return state
}
