import { isAgentKind, KIND_LABELS } from '../../../src-shared/kinds.ts'
import type { SettingValues } from '../../../src-shared/settings.ts'
import { conversationOf } from '../../panes/holding.ts'
import { followMove, type PaneRecord } from '../../panes/pane-table.ts'
import type { Records } from '../../panes/records.ts'
import { userEnvironment, withConfig, type Environment } from '../../system/environment.ts'
import { isFolder } from '../../system/files.ts'
import { requireLaunchable, requireSaved, type LaunchIntent } from './launch-plan.ts'

/** A shell that had wandered into a folder that has since gone returns where it was opened. */
export function folderToStartIn(record: PaneRecord, recorded: string | undefined): string {
  const { cwd, lastCwd } = record
  return followMove(record, recorded) ?? (lastCwd !== undefined && isFolder(lastCwd) ? lastCwd : cwd)
}

/** How a saved pane starts again. It throws the reason if it cannot, and starts nothing. */
export async function relaunchOf(
  records: Records,
  record: PaneRecord,
  settings: SettingValues,
  callerEnv?: Environment,
): Promise<LaunchIntent> {
  const { id: paneId, kind, args } = record
  const env = withConfig(userEnvironment(process.env, callerEnv), record.env)
  const { sessionId: resumeId, directory } = conversationOf(records, record) ?? {}
  const cwd = folderToStartIn(record, directory)
  const intent = { paneId, kind, cwd, args, env, resumeId, hasMoved: cwd !== (directory ?? cwd), settings }
  requireLaunchable(intent)
  if (isAgentKind(kind) && resumeId !== undefined) await requireSaved(kind, resumeId, env)
  return intent
}

/** What a program starts under: the pane's earlier text, and a line that says where that ends. */
export function underText(text: string, note: string): string {
  return text === '' ? '' : `${text}\x1b[0m\r\n\x1b[2m── ${note} ──\x1b[0m\r\n`
}

export function restartNote({ kind, lastCwd }: PaneRecord, { cwd }: LaunchIntent): string {
  if (isAgentKind(kind)) return `${KIND_LABELS[kind]} again, and then a new shell`
  return lastCwd === undefined || lastCwd === cwd ? 'New shell' : 'New shell. The last folder has gone'
}
