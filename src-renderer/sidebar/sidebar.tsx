import { Settings } from 'lucide-react'
import { memo, useEffect, useRef, type ReactElement } from 'react'
import icon from '../../resources/icon.svg'
import { isWaiting, markOf, problemOf, tally } from '../../src-shared/attention.ts'
import type { Pane, Workspace } from '../../src-shared/model.ts'
import { shortFolderNames } from '../../src-shared/paths.ts'
import { runCommand, type Subject } from '../commands/actions.ts'
import { CommandButton } from '../commands/command-button.tsx'
import { CommandMenu } from '../commands/command-menu.tsx'
import { subjectAttributes } from '../commands/keyboard.ts'
import { useCore } from '../core/handle.ts'
import { draggable } from '../drag/dragging.ts'
import { HistorySection } from '../history/section.tsx'
import { NameEditorSlot } from '../rename/name-editor.tsx'
import { KindIcon, kindLabelOf, shownKindOf } from '../ui/kind-icon.tsx'
import { rove } from '../ui/roving.ts'
import { stateLabel, StateMark } from '../ui/state-mark.tsx'
import { goToPane } from '../window/focus.ts'
import { focusedPaneId, useWindow } from '../window/state.ts'
import { describeBranch, PaneBranch } from '../worktrees/branch-mark.tsx'
import './sidebar.css'

export function Sidebar({ workspace: { panes, homeDirectory } }: { workspace: Workspace }): ReactElement {
  const folders = [...Map.groupBy(panes, ({ project }) => project)]
  const headings = shortFolderNames(
    folders.map(([folder]) => folder),
    homeDirectory,
  )
  return (
    <aside className="sidebar" aria-label="Conversations">
      <h1 className="brand">
        <img src={icon} alt="" width={18} height={18} />
        Callsign
      </h1>
      <nav
        className="sidebar-list"
        aria-label="Open conversations"
        onKeyDown={(event) => rove(event, '.row-face', ['ArrowUp', 'ArrowDown'])}
      >
        {folders.length === 0 && <p className="sidebar-empty">Nothing is open yet.</p>}
        {folders.map(([folder, group]) => (
          <div key={folder} className="sidebar-group">
            <div className="sidebar-heading">
              <h2 className="path" title={folder}>
                <bdi>{headings.get(folder)}</bdi>
              </h2>
              <MainBranch panes={group} />
            </div>
            <ul>
              {group.map((pane) => (
                <Row key={pane.id} pane={pane} />
              ))}
            </ul>
          </div>
        ))}
      </nav>
      <HistorySection />
      <Tally panes={panes} />
    </aside>
  )
}

/** The main checkout's branch is shown once, and not on each of the rows that share it. */
function MainBranch({ panes }: { panes: Pane[] }): ReactElement | undefined {
  const pane = panes.find(({ worktree }) => worktree?.main)
  return pane && <PaneBranch pane={pane} />
}

const Row = memo(function Row({ pane }: { pane: Pane }): ReactElement {
  const core = useCore()
  const isCurrent = useWindow((state) => focusedPaneId(state) === pane.id)
  const item = useRef<HTMLLIElement>(null)
  useEffect(() => {
    if (isCurrent) item.current?.scrollIntoView({ block: 'nearest' })
  }, [isCurrent, pane.tabId, pane.project])
  const subject: Subject = { surface: 'row', paneId: pane.id }
  const { worktree } = pane
  const problem = problemOf(pane)
  const about = [
    kindLabelOf(pane),
    !pane.shows && stateLabel(markOf(pane)),
    worktree && describeBranch(worktree),
    problem,
  ]
  return (
    <CommandMenu subject={subject}>
      <li ref={item} className="row">
        <button
          type="button"
          className="row-face"
          aria-label={pane.title}
          aria-description={about.filter(Boolean).join(', ')}
          aria-current={isCurrent}
          tabIndex={isCurrent ? 0 : -1}
          title={problem ? `${pane.title}\n${problem}` : pane.title}
          data-waiting={isWaiting(pane)}
          {...subjectAttributes(subject)}
          {...draggable({ what: 'pane', id: pane.id })}
          onClick={() => goToPane(core, pane.id)}
          onDoubleClick={() => runCommand(core, 'rename', subject)}
        >
          <KindIcon kind={shownKindOf(pane)} />
          <bdi className="title">{pane.title}</bdi>
          <StateMark state={markOf(pane)} />
        </button>
        {worktree && !worktree.main && !pane.shows && <PaneBranch pane={pane} />}
        <NameEditorSlot surface="row" placeId={pane.id} />
      </li>
    </CommandMenu>
  )
})

function Tally({ panes }: { panes: Pane[] }): ReactElement {
  const { needYou, failed, finished, working } = tally(panes)
  return (
    <div className="sidebar-foot">
      <p className="sidebar-tally" role="status">
        {needYou > 0 && <span className="state-blocked">{needYou === 1 ? '1 needs you' : `${needYou} need you`}</span>}
        {failed > 0 && <span className="state-failed">{failed} failed</span>}
        {finished > 0 && <span className="state-unseen">{finished} finished</span>}
        {working > 0 && <span>{working} working</span>}
      </p>
      <CommandButton command="settings" icon={Settings} />
    </div>
  )
}
