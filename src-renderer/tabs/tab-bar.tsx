import { Command, LayoutGrid, PanelLeft, Plus, X } from 'lucide-react'
import { memo, useEffect, useRef, type KeyboardEvent, type ReactElement } from 'react'
import { markOf } from '../../src-shared/attention.ts'
import type { Tab } from '../../src-shared/model.ts'
import { leadPaneOf } from '../../src-shared/tabs.ts'
import { runCommand, type Subject } from '../commands/actions.ts'
import { CommandButton } from '../commands/command-button.tsx'
import { CommandMenu } from '../commands/command-menu.tsx'
import { subjectAttributes } from '../commands/keyboard.ts'
import { useCore, useFromCore } from '../core/handle.ts'
import { draggable, useDragged } from '../drag/dragging.ts'
import { useTabDrop } from '../drag/tab-drop.ts'
import { desktop, isMac } from '../platform.ts'
import { NameEditorSlot } from '../rename/name-editor.tsx'
import { KindIcon, shownKindOf } from '../ui/kind-icon.tsx'
import { rove } from '../ui/roving.ts'
import { mostPressing, stateLabel, StateMark } from '../ui/state-mark.tsx'
import { goToPane, selectPane } from '../window/focus.ts'
import { useWindow } from '../window/state.ts'
import { AppMenu } from './app-menu.tsx'
import './tab-bar.css'
import './title-bar.css'

const MIDDLE_BUTTON = 1

export function TabBar({ tabs }: { tabs: Tab[] }): ReactElement {
  const core = useCore()
  const onKeyDown = (event: KeyboardEvent): void => {
    selectPane(core, rove(event, '[role=tab]', ['ArrowLeft', 'ArrowRight'])?.dataset['pane'])
  }
  const drop = useTabDrop()
  const isDragging = useDragged(({ dragged }) => dragged !== undefined)
  return (
    <div className="tab-bar">
      <CommandButton command="toggleSidebar" icon={PanelLeft} />
      {tabs.length > 0 && (
        <div
          className="tab-list"
          role="tablist"
          aria-label="Tabs"
          onKeyDown={onKeyDown}
          onWheel={({ currentTarget, deltaY }) => (currentTarget.scrollLeft += deltaY)}
        >
          {tabs.map((tab, position) => (
            <TabItem key={tab.id} tab={tab} position={position} />
          ))}
        </div>
      )}
      <CommandButton command="newTab" icon={Plus} />
      <div className="tab-bar-rest" data-takes-drop={isDragging} {...drop} />
      <CommandButton command="overview" icon={LayoutGrid} />
      <CommandButton command="palette" icon={Command} />
      {desktop && !isMac && <AppMenu />}
    </div>
  )
}

const TabItem = memo(function TabItem({ tab, position }: { tab: Tab; position: number }): ReactElement {
  const core = useCore()
  const element = useRef<HTMLDivElement>(null)
  const isActive = useWindow((state) => state.activeTabId === tab.id)
  const paneId = useWindow((state) => state.focusedPaneIds[tab.id] ?? tab.focusedPaneId)
  const kind = useFromCore(() => {
    const lead = core.pane(leadPaneOf(tab))
    return lead ? shownKindOf(lead) : 'shell'
  })
  const state = useFromCore(() => mostPressing(tab.paneIds.flatMap((id) => core.pane(id) ?? []).map(markOf)))
  const drop = useTabDrop(tab.id)
  const subject: Subject = { surface: 'tab', paneId }

  useEffect(() => {
    const bar = element.current?.parentElement
    if (!isActive || !bar) return undefined
    // It also reports once as it starts.
    const observer = new ResizeObserver(() => element.current?.scrollIntoView({ block: 'nearest', inline: 'nearest' }))
    observer.observe(bar)
    return () => observer.disconnect()
  }, [isActive, position])

  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key === 'Delete' && !event.repeat) runCommand(core, 'closeTab', subject)
    if (event.key !== 'Enter' && event.key !== ' ') return
    event.preventDefault()
    goToPane(core, paneId)
  }

  return (
    <CommandMenu subject={subject}>
      <div ref={element} className="tab" data-active={isActive} {...drop}>
        <div
          className="tab-face"
          role="tab"
          aria-label={tab.title}
          aria-description={kind === 'changes' && tab.paneIds.length === 1 ? undefined : stateLabel(state)}
          aria-selected={isActive}
          tabIndex={isActive ? 0 : -1}
          title={tab.title}
          {...subjectAttributes(subject)}
          {...draggable({ what: 'tab', id: tab.id })}
          onClick={() => goToPane(core, paneId)}
          onDoubleClick={() => runCommand(core, 'rename', subject)}
          onAuxClick={({ button }) => button === MIDDLE_BUTTON && runCommand(core, 'closeTab', subject)}
          onKeyDown={onKeyDown}
        >
          <KindIcon kind={kind} />
          <bdi className="title">{tab.title}</bdi>
          <StateMark state={state} />
        </div>
        {/* For the mouse alone: a tab list may hold only tabs, and Delete closes a focused one. */}
        <span
          className="icon-button tab-close"
          aria-hidden
          title="Close Tab"
          onClick={() => runCommand(core, 'closeTab', subject)}
        >
          <X size={13} />
        </span>
        <NameEditorSlot surface="tab" placeId={tab.id} />
      </div>
    </CommandMenu>
  )
})
