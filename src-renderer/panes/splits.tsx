import { useEffect, type ReactElement } from 'react'
import { Group, Panel, Separator, useGroupRef } from 'react-resizable-panels'
import type { Layout, Split } from '../../src-shared/layout.ts'
import { core } from '../core/connection.ts'
import { returnKeyboard } from '../core/focus.ts'
import { showError } from '../core/store.ts'
import { PaneDrop } from '../drag/pane-drop.tsx'
import { PaneView } from './pane-view.tsx'
import './splits.css'

const MIN_PANE_SIZE = '8%'

export function Splits({ layout }: { layout: Layout }): ReactElement {
  return typeof layout === 'string' ? (
    <div key={layout} className="pane-place">
      <PaneView paneId={layout} />
      <PaneDrop paneId={layout} />
    </div>
  ) : (
    <SplitView key={layout.id} split={layout} />
  )
}

function sizesOf(id: string, ratio: number): Record<string, number> {
  return { [`${id}-first`]: ratio * 100, [`${id}-second`]: (1 - ratio) * 100 }
}

function SplitView({ split: { id, direction, ratio, first, second } }: { split: Split }): ReactElement {
  const group = useGroupRef()
  // Follows a resize made in another window.
  useEffect(() => {
    const shown = group.current?.getLayout()[`${id}-first`]
    if (shown !== undefined && Math.abs(shown / 100 - ratio) > 0.001) group.current?.setLayout(sizesOf(id, ratio))
  }, [group, id, ratio])

  const save = (to: number): void => void core.call('resizeSplit', { splitId: id, ratio: to }).catch(showError)
  return (
    <Group
      groupRef={group}
      orientation={direction === 'right' ? 'horizontal' : 'vertical'}
      defaultLayout={sizesOf(id, ratio)}
      onLayoutChanged={(sizes, { isUserInteraction }) => {
        if (isUserInteraction) save((sizes[`${id}-first`] ?? 50) / 100)
      }}
    >
      <Panel id={`${id}-first`} minSize={MIN_PANE_SIZE}>
        <Splits layout={first} />
      </Panel>
      <Separator
        className={`divider divider-${direction}`}
        aria-label="Resize panes"
        disableDoubleClick
        onDoubleClick={() => save(0.5)}
        onPointerUp={returnKeyboard}
      />
      <Panel id={`${id}-second`} minSize={MIN_PANE_SIZE}>
        <Splits layout={second} />
      </Panel>
    </Group>
  )
}
