import { Asterisk, Braces, Hexagon, SquareTerminal, type LucideIcon } from 'lucide-react'
import type { ReactElement } from 'react'
import type { PaneKind } from '../../src-shared/kinds.ts'

const ICONS: Record<PaneKind, LucideIcon> = {
  claude: Asterisk,
  codex: Hexagon,
  opencode: Braces,
  shell: SquareTerminal,
}

export function KindIcon({ kind, size = 14 }: { kind: PaneKind; size?: number }): ReactElement {
  const Icon = ICONS[kind]
  return <Icon className={`kind-icon kind-${kind}`} size={size} aria-hidden />
}
