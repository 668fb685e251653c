import { turnProblemOf, WaitingRound } from '../../src-shared/attention.ts'
import type { AppCommand, CommandId } from '../../src-shared/commands.ts'
import type { Direction, Side } from '../../src-shared/layout.ts'
import { hasEnded, type Pane, type Tab } from '../../src-shared/model.ts'
import { FONT_SIZES } from '../../src-shared/settings.ts'
import { core } from '../core/connection.ts'
import { goToPane, selectPane, setZoom } from '../core/focus.ts'
import { saveSetting, useSettings } from '../core/settings.ts'
import {
  focusedPaneOf,
  paneById,
  showBriefly,
  showError,
  tabById,
  useWindow,
  type Dialog,
  type PanePick,
  type Surface,
} from '../core/store.ts'
import { leaveHistory, renameInHistory, startSearch } from '../history/actions.ts'
import { useHistory } from '../history/store.ts'
import { resizePane, shownNeighbourOf, startSplit } from '../panes/arrange.ts'
import { closeOrAsk } from '../panes/closing.ts'
import { canRetry, retry, startAgain } from '../panes/start-again.ts'
import { clipboard, desktop } from '../platform.ts'
import { startRename } from '../rename/start-rename.ts'
import { copyAndSay } from '../terminal/clipboard.ts'
import type { TerminalView } from '../terminal/terminal-view.ts'
import { existingTerminal } from '../terminal/terminals.ts'

/** What a command acts on: a pane, and the tab, header or sidebar row through which it was reached. */
export interface Subject {
  surface: Surface
  paneId: string
}

export interface Place {
  surface: Surface
  pane: Pane
  tab: Tab
}

interface Action {
  /** Undefined when there is nothing for the command to do. */
  (place: Place | undefined): (() => unknown) | undefined
}

const always =
  (run: () => unknown): Action =>
  () =>
    run
const onPane = (run: (place: Place) => unknown, applies: (place: Place) => boolean = () => true): Action => {
  return (place) => (place && applies(place) ? () => run(place) : undefined)
}
const hasSiblings = ({ tab }: Place): boolean => tab.paneIds.length > 1
const hasUnsent = ({ pane }: Place): boolean => pane.unsent !== undefined
const isZoomed = ({ tab }: Place): boolean => useWindow.getState().zoomedTabIds.includes(tab.id)

/** For a change to a tab's layout, which a zoomed pane would hide. */
function onLayout(run: (place: Place) => unknown): Action {
  return onPane((place) => {
    setZoom(place.tab.id, false)
    selectPane(place.pane.id)
    return run(place)
  }, hasSiblings)
}

function split(direction: Direction): Action {
  return onPane(({ tab, pane }) => startSplit(tab, pane.id, direction))
}

function focusToward(side: Side): Action {
  return onPane(({ tab, pane }) => goToPane(shownNeighbourOf(tab, pane.id, side)))
}

function resizeToward(side: Side): Action {
  return onLayout(({ pane }) => resizePane(pane, side))
}

function stepTab(step: number): Action {
  return always(() => {
    const state = useWindow.getState()
    const tabs = state.workspace?.tabs ?? []
    const next = tabs.at((tabs.findIndex(({ id }) => id === state.activeTabId) + step) % tabs.length)
    goToPane(focusedPaneOf(state, next?.id)?.id)
  })
}

function close(wholeTab: boolean): Action {
  return onPane(({ pane, tab }) => closeOrAsk(pane, tab, wholeTab))
}

function show(dialog: Dialog): Action {
  return always(() => useWindow.setState({ dialog }))
}

function pickPane(verb: PanePick['verb']): Action {
  return onPane(
    ({ pane }) => useWindow.setState({ dialog: { type: 'palette', pick: { verb, paneId: pane.id } } }),
    () => (useWindow.getState().workspace?.panes.length ?? 0) > 1,
  )
}

function moveTab(step: number): Action {
  const tabs = (): Tab[] => useWindow.getState().workspace?.tabs ?? []
  return onPane(
    ({ tab }) => core.call('moveTab', { target: tab.id, position: tabs().indexOf(tab) + step }),
    ({ tab }) => tabs()[tabs().indexOf(tab) + step] !== undefined,
  )
}

function stepFont(step: number): Action {
  return always(() => {
    const { size } = useSettings.getState().values.font
    return saveSetting('font.size', Math.min(FONT_SIZES.most, Math.max(FONT_SIZES.least, size + step)))
  })
}

const round = new WaitingRound()

function goToNextWaiting(): void {
  const state = useWindow.getState()
  const next = round.next(state.workspace?.panes ?? [], placeOf(undefined)?.pane.id)
  if (!next) return showBriefly('No agent is waiting for you.')
  if (state.dialog?.type === 'overview') useWindow.setState({ dialog: undefined })
  goToPane(next.id)
}

function inApp(command: AppCommand): Action {
  return () => desktop && (() => desktop?.run(command))
}

function onTerminal(run: (terminal: TerminalView) => unknown): Action {
  return (place) => {
    const terminal = place && existingTerminal(place.pane.id)
    return terminal?.isShown ? () => run(terminal) : undefined
  }
}

const selectionIn = ({ pane }: Place): string => existingTerminal(pane.id)?.selection ?? ''

const ACTIONS: Record<CommandId, Action> = {
  palette: show({ type: 'palette' }),
  nextWaiting: always(goToNextWaiting),
  overview: show({ type: 'overview' }),
  settings: show({ type: 'settings', page: 'General' }),
  showKeys: show({ type: 'settings', page: 'Keys' }),
  zoomPane: onPane((place) => {
    setZoom(place.tab.id, !isZoomed(place))
    goToPane(place.pane.id)
  }, hasSiblings),
  resizeLeft: resizeToward('left'),
  resizeRight: resizeToward('right'),
  resizeUp: resizeToward('up'),
  resizeDown: resizeToward('down'),
  evenSplits: onLayout(({ pane }) => core.call('evenSplits', { target: pane.id })),
  resumePane: onPane(
    ({ pane }) => startAgain(pane),
    ({ pane }) => hasEnded(pane.state),
  ),
  retry: onPane(
    ({ pane }) => retry(pane),
    ({ pane }) => canRetry(pane),
  ),
  copyUnsent: onPane(({ pane }) => copyAndSay(pane.unsent?.text ?? ''), hasUnsent),
  discardUnsent: onPane(({ pane }) => core.call('retry', { target: pane.id, discard: true }), hasUnsent),
  dismissNotice: onPane(
    ({ pane }) => core.call('dismiss', { target: pane.id }),
    ({ pane }) => (pane.notice ?? turnProblemOf(pane)) !== undefined,
  ),
  moveTabLeft: moveTab(-1),
  moveTabRight: moveTab(1),
  moveBeside: pickPane('move'),
  swapWith: pickPane('swap'),
  fontLarger: stepFont(1),
  fontSmaller: stepFont(-1),
  fontUsual: always(() => saveSetting('font.size', undefined)),
  newTab: always(() => useWindow.setState({ launcher: {} })),
  newWindow: always(() => (desktop ? desktop.run('newWindow') : window.open(location.href, '_blank', 'noopener'))),
  splitRight: split('right'),
  splitDown: split('down'),
  rename: (place) => {
    const { previewed } = useHistory.getState()
    return previewed ? () => renameInHistory(previewed, 'preview') : onPane(startRename)(place)
  },
  closePane: (place) => (!place && useHistory.getState().previewed ? leaveHistory : close(false)(place)),
  closeTab: close(true),
  reopenTab: () =>
    useWindow.getState().workspace?.canReopen ? async () => goToPane((await core.call('reopen', {})).id) : undefined,
  searchHistory: always(startSearch),
  worktrees: (place) => () =>
    useWindow.setState({ dialog: { type: 'list', project: place?.pane.worktree && place.pane.project } }),
  removeWorktree: onPane(
    ({ pane: { project, worktree } }) =>
      useWindow.setState({ dialog: { type: 'remove', project, path: worktree?.path ?? '' } }),
    ({ pane: { worktree } }) => worktree !== undefined && !worktree.main && !worktree.gone,
  ),
  find: onTerminal((terminal) => terminal.find()),
  copyMode: onTerminal((terminal) => terminal.startCopyMode()),
  openLink: onTerminal((terminal) => terminal.startLinkHints()),
  toggleSidebar: always(() => useWindow.setState(({ sidebarHidden }) => ({ sidebarHidden: !sidebarHidden }))),
  previousTab: stepTab(-1),
  nextTab: stepTab(1),
  focusLeft: focusToward('left'),
  focusRight: focusToward('right'),
  focusUp: focusToward('up'),
  focusDown: focusToward('down'),
  focusTabs: always(() => document.querySelector<HTMLElement>('[role=tab][aria-selected=true]')?.focus()),
  focusNotice: () => {
    // One that will pass comes first.
    const [passing, lasting] = ['.notices-passing button', '.notices-lasting button']
    const button = document.querySelector<HTMLElement>(passing) ?? document.querySelector<HTMLElement>(lasting)
    return button ? () => button.focus() : undefined
  },
  moveToNewTab: onPane(async ({ pane }) => goToPane((await core.call('move', { target: pane.id })).id), hasSiblings),
  swapWithNext: onLayout(async ({ pane, tab: { paneIds } }) => {
    const next = paneIds[(paneIds.indexOf(pane.id) + 1) % paneIds.length] ?? pane.id
    goToPane((await core.call('swap', { target: pane.id, with: next })).id)
  }),
  copy: onPane(
    (place) => clipboard.writeText(selectionIn(place)),
    (place) => selectionIn(place) !== '',
  ),
  paste: onTerminal(async (terminal) => terminal.paste(await clipboard.readText())),
  selectAll: onTerminal((terminal) => terminal.selectAll()),
  copySessionId: onPane(
    ({ pane }) => clipboard.writeText(pane.sessionId ?? ''),
    ({ pane }) => pane.sessionId !== undefined,
  ),
  fullScreen: inApp('fullScreen'),
  installCommand: inApp('installCommand'),
  quit: inApp('quit'),
}

/** The focused pane is no subject while something lies over it. */
function placeOf(subject: Subject | undefined): Place | undefined {
  const state = useWindow.getState()
  if (!subject && state.isCovered) return undefined
  const pane = subject ? paneById(state, subject.paneId) : focusedPaneOf(state)
  const tab = tabById(state, pane?.tabId)
  return pane && tab && { surface: subject?.surface ?? 'header', pane, tab }
}

export function canRun(id: CommandId, subject?: Subject): boolean {
  return ACTIONS[id](placeOf(subject)) !== undefined
}

/** With no subject, a command acts on the focused pane. */
export function runCommand(id: CommandId, subject?: Subject): void {
  Promise.resolve(ACTIONS[id](placeOf(subject))?.()).catch(showError)
}
