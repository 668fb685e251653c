import { GitFork } from 'lucide-react'
import type { ReactElement } from 'react'
import type { PaneKind } from '../../src-shared/kinds.ts'
import { resume } from '../actions/history.ts'
import { useCore, useFromCore } from '../core/handle.ts'
import { useCall } from '../core/use-call.ts'
import { IconButton } from '../ui/icon-button.tsx'
import { goToPane } from '../window/focus.ts'

/** Says which conversation a fork came from, and goes there. One that is closed is resumed. */
export function ParentLink({ handle, kind }: { handle: string; kind: PaneKind }): ReactElement | null {
  const core = useCore()
  const open = useFromCore(() => core.workspace?.panes.find((pane) => pane.handle === handle))
  const { value: closed } = useCall('show', open ? undefined : { target: handle })
  const parent = open ?? closed
  if (!parent) return null
  const relation = ('provider' in parent ? parent.provider : parent.kind) === kind ? 'Forked' : 'Took over'
  const go = (): void => ('provider' in parent ? void resume(core, parent) : goToPane(core, parent.id))
  return <IconButton label={`${relation} from “${parent.name?.text ?? ''}”`} icon={GitFork} onClick={go} />
}
