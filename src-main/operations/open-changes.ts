import { addNewPane } from '../panes/new-pane.ts'
import type { GitScope } from '../worktrees/origin.ts'
import { checkoutAt } from '../worktrees/review/subject.ts'
import type { Operation } from './operation.ts'

export const openChanges: Operation<'openChanges', 'naming' | 'targets' | 'views' | keyof GitScope> = async (
  context,
  input,
) => {
  const { records, naming, targets, views } = context
  const { id: split, cwd } = 'target' in input ? targets.pane(input.target) : { id: undefined, cwd: input.cwd }
  const { path, project } = await checkoutAt(context, cwd)
  const open = records.panes.all().find((pane) => pane.content.type === 'changes' && pane.cwd === path)
  const pane = { content: { type: 'changes' }, cwd: path, askedFolder: project } as const
  return views.pane(open?.id ?? addNewPane(records, naming, pane, targets.destination({ split })))
}
