import { copyAndSay } from '../actions/clipboard.ts'
import { matchesKey } from '../commands/keys.ts'
import { isMac } from '../platform.ts'
import { showError } from '../window/state.ts'
import { SHOWN_LENGTH } from './code.tsx'
import { commentOnSelection, deleteComment, editComment, sendComments } from './comment-actions.ts'
import {
  discard,
  edit,
  headingOf,
  openGap,
  setFolded,
  showWholeLine,
  takeOffer,
  toggleViewed,
  toggleWholeFile,
  undoDiscard,
} from './file-actions.ts'
import type { Side } from './lines.ts'
import type { ChangedFile } from '../core/changes-listing.ts'
import {
  bringCursorIntoSight,
  extend,
  lineIn,
  moveBy,
  moveByPage,
  selectedLines,
  stepChange,
  stepFile,
  stepTo,
} from './moves.ts'
import type { Reading } from './reading.ts'
import { isSaved, type Row } from './rows.ts'

type Run = (reading: Reading) => unknown

interface PaneKey {
  /** The first is the one that is shown. */
  keys: string[]
  run: Run
  /** A held key walks on, but must not mark or discard file after file. */
  repeats?: true
}

const PRIMARY = isMac ? 'Cmd' : 'Ctrl'

function onFile(run: (reading: Reading, file: ChangedFile) => unknown): Run {
  return (reading) => {
    const file = headingOf(reading, reading.cursorRow?.path)?.file
    return file && run(reading, file)
  }
}

/** What Enter does in the cursor's row. */
function act(reading: Reading): unknown {
  const row = reading.cursorRow
  switch (row?.type) {
    case 'file':
      return row.file && setFolded(reading, row.file, !row.isFolded)
    case 'gap':
      return openGap(reading, row)
    case 'note':
      return row.offer && takeOffer(reading, row)
    case 'comment':
      return isSaved(row.comment) ? editComment(reading, row.comment) : reading.set({ toFocus: 'draft' })
    case 'lines': {
      const line = lineIn(row, reading.state.side)
      const isCut = line && line.text.length > SHOWN_LENGTH && !reading.state.wholeLines.has(line.key)
      return isCut ? showWholeLine(reading, line.key) : commentOnSelection(reading)
    }
    case 'images':
    case 'pending':
    case undefined:
      return undefined
  }
}

function turnTo(side: Side): Run {
  return (reading) => {
    const row = reading.cursorRow
    if (row?.type !== 'file') reading.set({ side })
    else if (row.file) setFolded(reading, row.file, side === 'old')
  }
}

function deleteCursorComment(reading: Reading): unknown {
  const row = reading.cursorRow
  return row?.type === 'comment' && isSaved(row.comment) && deleteComment(reading, row.comment)
}

/** The selected lines as they are in the file, or in any other row the file's path. */
export function selectedText(reading: Reading): string {
  const lines = selectedLines(reading).map(({ text }) => text)
  return lines.length > 0 ? lines.join('\n') : (reading.cursorRow?.path ?? '')
}

function back(reading: Reading): void {
  const { showsKeys, mark, sought } = reading.state
  if (showsKeys) reading.set({ showsKeys: false, toFocus: 'diff' })
  else if (mark !== undefined) reading.set({ mark: undefined })
  else if (sought !== undefined) reading.set({ sought: undefined })
  else reading.reshape({ filter: undefined, toFocus: 'diff' })
}

function toggleTree(reading: Reading): void {
  reading.toggle('showsTree')
  reading.set({ toFocus: reading.state.showsTree ? 'tree' : 'diff' })
}

const isComment = ({ type }: Row): boolean => type === 'comment'
const move = (keys: string[], run: Run): PaneKey => ({ keys, run, repeats: true })

/** The keys of the pane itself. They are plain letters, since nothing here is typed into. */
const PANE_KEYS = {
  down: move(['J', 'Down'], (reading) => moveBy(reading, 1)),
  up: move(['K', 'Up'], (reading) => moveBy(reading, -1)),
  selectDown: move(['Shift+J', 'Shift+Down'], (reading) => extend(reading, 1)),
  selectUp: move(['Shift+K', 'Shift+Up'], (reading) => extend(reading, -1)),
  pageDown: move(['PageDown', 'Space'], (reading) => moveByPage(reading, 1)),
  pageUp: move(['PageUp', 'Shift+Space'], (reading) => moveByPage(reading, -1)),
  first: move(['Home', 'G'], (reading) => moveBy(reading, -Infinity)),
  last: move(['End', 'Shift+G'], (reading) => moveBy(reading, Infinity)),
  nextChange: move(['N'], (reading) => stepChange(reading, 1)),
  previousChange: move(['P'], (reading) => stepChange(reading, -1)),
  nextFile: move([']'], (reading) => stepFile(reading, 1)),
  previousFile: move(['['], (reading) => stepFile(reading, -1)),
  nextComment: move(['Shift+N'], (reading) => stepTo(reading, 1, isComment)),
  previousComment: move(['Shift+P'], (reading) => stepTo(reading, -1, isComment)),
  left: move(['Left', 'H'], turnTo('old')),
  right: move(['Right', 'L'], turnTo('new')),
  act: { keys: ['Enter'], run: act },
  comment: { keys: ['C'], run: commentOnSelection },
  deleteComment: { keys: ['Delete', 'Backspace'], run: deleteCursorComment },
  send: { keys: [`${PRIMARY}+Enter`], run: sendComments },
  viewed: { keys: ['V'], run: onFile(toggleViewed) },
  wholeFile: { keys: ['X'], run: onFile(toggleWholeFile) },
  edit: { keys: ['O'], run: onFile(edit) },
  // Not a letter, which could be part of a prompt that was meant for the pane beside.
  discard: { keys: [isMac ? 'Cmd+Backspace' : 'Shift+Delete'], run: onFile(discard) },
  undoDiscard: { keys: [`${PRIMARY}+Z`], run: (reading) => undoDiscard(reading) },
  copy: { keys: ['Y', `${PRIMARY}+C`], run: (reading) => copyAndSay(selectedText(reading)) },
  scope: { keys: ['U'], run: ({ listing }) => listing.setUncommitted(!listing.store.getState().uncommitted) },
  split: { keys: ['S'], run: (reading) => reading.toggle('isSplit') },
  tree: { keys: ['T'], run: toggleTree },
  filter: { keys: ['F'], run: (reading) => reading.reshape({ filter: reading.state.filter ?? '', toFocus: 'filter' }) },
  find: { keys: ['/'], run: (reading) => reading.set({ sought: reading.state.sought ?? '', toFocus: 'find' }) },
  help: { keys: ['?'], run: (reading) => reading.set({ showsKeys: !reading.state.showsKeys, toFocus: 'diff' }) },
  back: { keys: ['Escape'], run: back },
} satisfies Record<string, PaneKey>

export type PaneKeyId = keyof typeof PANE_KEYS

export function keyLabel(id: PaneKeyId): string {
  return (PANE_KEYS[id].keys[0] ?? '').replace('Left', '←').replace('Right', '→').replace('Cmd+', '⌘')
}

/** Runs an action, and shows why if it fails. */
export function attempt(action: () => unknown): void {
  Promise.resolve(action()).catch(showError)
}

export function runKey(reading: Reading, id: PaneKeyId): void {
  attempt(() => PANE_KEYS[id].run(reading))
}

/** A symbol goes by what is typed, since a layout may need Shift or AltGr for it. */
function isPressed(event: KeyboardEvent, key: string): boolean {
  return /^\W$/.test(key) && /^[!-~]$/.test(event.key) ? event.key === key && !event.metaKey : matchesKey(event, key)
}

export function takeKey(reading: Reading, event: KeyboardEvent): void {
  const found = Object.values<PaneKey>(PANE_KEYS).find(({ keys }) => keys.some((key) => isPressed(event, key)))
  // Text that the mouse has selected is the page's to copy.
  if (!found || (found === PANE_KEYS.copy && getSelection()?.toString())) return
  event.preventDefault()
  if (event.repeat && !found.repeats) return
  if (found.repeats && getSelection()?.isCollapsed === false) getSelection()?.collapseToStart()
  bringCursorIntoSight(reading)
  attempt(() => found.run(reading))
}
