import type { BrowserWindow } from 'electron'
import type { BusyPane } from '../../src-shared/busy.ts'
import { COMMANDS } from '../../src-shared/commands.ts'
import { messageOf } from '../../src-shared/errors.ts'
import type { Parting } from '../../src-shared/model.ts'
import { ask } from './dialogs.ts'

/** A longer list would push the buttons off a small screen. */
const MAX_NAMED = 10
const END_AGENTS = COMMANDS.quitAndEnd.title

/** The words for each way in which a person ends the panes. */
const ENDINGS = {
  quit: {
    verb: 'Quit',
    button: 'Quit',
    effect: 'Quitting ends every agent and program. To leave them running, close the window instead.',
  },
  quitAndEnd: {
    verb: 'Quit',
    button: END_AGENTS,
    effect: 'This ends every agent and program. Their panes return when you open Callsign again.',
  },
  restart: {
    verb: 'Restart',
    button: 'Restart',
    effect: 'Restarting ends every agent and program. Their panes return in the new version.',
  },
}

export type Ending = keyof typeof ENDINGS

function listBusy(busy: BusyPane[]): string {
  const names = busy.slice(0, MAX_NAMED).map(({ title, doing }) => `• ${title} (${doing})`)
  if (busy.length > MAX_NAMED) names.push(`and ${busy.length - MAX_NAMED} more`)
  return names.join('\n')
}

/** What a move to another version does to the panes. `busy` is given when they cannot be left running. */
export function effectOfReplacing(busy: BusyPane[] | undefined): string {
  if (!busy) return 'Your agents keep running.'
  const effect = 'That ends every agent and program, and their panes then return.'
  return busy.length === 0 ? `${effect} None is busy.` : `${effect} It would cut off:\n\n${listBusy(busy)}`
}

export async function confirmEnding(ending: Ending, busy: BusyPane[], parent: BrowserWindow): Promise<boolean> {
  const { verb, button, effect } = ENDINGS[ending]
  const choice = await ask(parent, {
    type: 'warning',
    message: `${verb} while ${busy.length === 1 ? 'a pane is' : `${busy.length} panes are`} busy?`,
    detail: `${listBusy(busy)}\n\n${effect}`,
    buttons: [button, 'Cancel'],
    defaultId: 1,
    cancelId: 1,
  })
  return choice === 0
}

/** Resolves to nothing on Cancel. */
export async function explainLeaving(parent: BrowserWindow): Promise<Parting | undefined> {
  const choice = await ask(parent, {
    type: 'info',
    message: 'Your agents keep running after you quit.',
    detail:
      'So do your shells. Open Callsign again to return to them.\n\n' +
      `To end them, choose ${END_AGENTS}, here or in the menu. Quit will not ask again.`,
    buttons: ['Quit', END_AGENTS, 'Cancel'],
    defaultId: 0,
    cancelId: 2,
  })
  return choice === 0 ? 'leavePanes' : choice === 1 ? 'endPanes' : undefined
}

export async function explainFailure(error: unknown, parent: BrowserWindow): Promise<void> {
  await ask(parent, { type: 'error', message: 'Callsign has not quit.', detail: messageOf(error), buttons: ['OK'] })
}
