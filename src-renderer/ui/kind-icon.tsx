import { Icon, SquareTerminal } from 'lucide-react'
import type { CSSProperties, ReactElement } from 'react'
import { AGENTS, isAgentKind, type PaneKind } from '../../src-shared/kinds.ts'

export function KindIcon({ kind, size = 14 }: { kind: PaneKind; size?: number }): ReactElement {
  const shared = { className: 'kind-icon', size, 'aria-hidden': true }
  if (!isAgentKind(kind)) return <SquareTerminal {...shared} />
  const { path, light, dark, scale } = AGENTS[kind].icon
  // A variable, so that a style sheet can still fade the icon.
  const style = { '--kind-color': `light-dark(${light}, ${dark})`, scale } as CSSProperties
  return <Icon {...shared} iconNode={[['path', { d: path, key: kind }]]} style={style} />
}
