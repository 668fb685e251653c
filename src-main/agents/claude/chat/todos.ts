import { z } from 'zod'
import type { Todo } from '../../../../src-shared/chat.ts'

const STATUSES = { pending: 'pending', in_progress: 'active', completed: 'done' } as const
const status = z.enum(['pending', 'in_progress', 'completed'])
const written = z.object({ todos: z.array(z.object({ content: z.string(), status })) })
const created = z.object({ task: z.object({ id: z.string(), subject: z.string() }) })
const updated = z.object({
  taskId: z.string(),
  subject: z.string().optional(),
  status: z.enum([...status.options, 'deleted']).optional(),
})

export type Tasks = (Todo & { id: string })[]

/** The list after a call of one of its tools. Undefined for any other call, and for a task that is not known. */
export function tasksAfterCall(tasks: Tasks, name: string, input: unknown): Tasks | undefined {
  if (name === 'TodoWrite') {
    const { todos } = written.safeParse(input).data ?? {}
    return todos?.map((todo, index) => ({ id: `todo ${index}`, text: todo.content, status: STATUSES[todo.status] }))
  }
  const change = name === 'TaskUpdate' ? updated.safeParse(input).data : undefined
  if (!change || !tasks.some(({ id }) => id === change.taskId)) return undefined
  return tasks.flatMap((task) => {
    if (task.id !== change.taskId) return task
    if (change.status === 'deleted') return []
    return { ...task, text: change.subject ?? task.text, status: change.status ? STATUSES[change.status] : task.status }
  })
}

/** A task has its id only once it has been made. */
export function tasksAfterResult(tasks: Tasks, name: string, result: unknown): Tasks | undefined {
  const { task } = (name === 'TaskCreate' && created.safeParse(result).data) || {}
  return task && [...tasks.filter(({ id }) => id !== task.id), { id: task.id, text: task.subject, status: 'pending' }]
}
