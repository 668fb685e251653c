import { useEffect, useRef, type ReactElement } from 'react'
import { Group, Panel, Separator, useGroupRef } from 'react-resizable-panels'
import type { Layout, Split } from '../../src-shared/layout.ts'
import { extentsOf, fitted, leastSizes, type Extent } from '../../src-shared/pane-sizes.ts'
import { useCore } from '../core/handle.ts'
import { PaneDrop } from '../drag/pane-drop.tsx'
import { returnKeyboard } from '../window/focus.ts'
import { showError } from '../window/state.ts'
import { PaneView } from './pane-view.tsx'
import './splits.css'
import { useStage } from '../actions/stage.ts'

export function TabPanes({ layout }: { layout: Layout }): ReactElement | undefined {
  const extent = useStage((state) => state.extent)
  return extent && <Splits layout={fitted(layout, extent)} extent={extent} />
}

function Splits({ layout, extent }: { layout: Layout; extent: Extent }): ReactElement {
  return typeof layout === 'string' ? (
    <div key={layout} className="pane-place">
      <PaneView paneId={layout} />
      <PaneDrop paneId={layout} />
    </div>
  ) : (
    <SplitView key={layout.id} split={layout} extent={extent} />
  )
}

function sizesOf(id: string, ratio: number): Record<string, number> {
  return { [`${id}-first`]: ratio * 100, [`${id}-second`]: (1 - ratio) * 100 }
}

function SplitView({ split, extent }: { split: Split; extent: Extent }): ReactElement {
  const core = useCore()
  const { id, direction, ratio, first, second } = split
  const [least, extents] = [leastSizes(split, extent), extentsOf(split, extent)]
  const group = useGroupRef()
  const element = useRef<HTMLDivElement>(null)
  // Follows a resize made by key or in another window, and a change in the room that there is.
  useEffect(() => {
    const follow = (): void => {
      const shown = group.current?.getLayout()[`${id}-first`]
      if (shown !== undefined && Math.abs(shown / 100 - ratio) > 0.001) group.current?.setLayout(sizesOf(id, ratio))
    }
    follow()
    // A nested group gets its new room later, and the library then lays it out by what it was asked before.
    let frame = 0
    const observer = new ResizeObserver(() => {
      cancelAnimationFrame(frame)
      frame = requestAnimationFrame(follow)
    })
    if (element.current) observer.observe(element.current)
    return () => {
      observer.disconnect()
      cancelAnimationFrame(frame)
    }
  }, [group, id, ratio, extent])

  const save = (to: number): void => void core.call('resizeSplit', { splitId: id, ratio: to }).catch(showError)
  return (
    <Group
      groupRef={group}
      elementRef={element}
      orientation={direction === 'right' ? 'horizontal' : 'vertical'}
      defaultLayout={sizesOf(id, ratio)}
      onLayoutChanged={(sizes, { isUserInteraction }) => {
        if (isUserInteraction) save((sizes[`${id}-first`] ?? 50) / 100)
      }}
    >
      <Panel id={`${id}-first`} minSize={Math.floor(least[0])}>
        <Splits layout={first} extent={extents[0]} />
      </Panel>
      <Separator
        className={`divider divider-${direction}`}
        aria-label="Resize panes"
        disableDoubleClick
        onDoubleClick={() => save(0.5)}
        onPointerUp={returnKeyboard}
      />
      <Panel id={`${id}-second`} minSize={Math.floor(least[1])}>
        <Splits layout={second} extent={extents[1]} />
      </Panel>
    </Group>
  )
}
