import type { z } from 'zod'
import {
  operationInputs,
  type InputOf,
  type OperationName,
  type OutputOf,
} from '../../src-shared/contract/operations.ts'
import { CallsignError } from '../../src-shared/errors.ts'
import { announceAgent } from './announce-agent.ts'
import { busyPanes } from './busy-panes.ts'
import { capture } from './capture.ts'
import { close } from './close.ts'
import { completeFolder } from './complete-folder.ts'
import { dismiss } from './dismiss.ts'
import { doctor } from './doctor.ts'
import { evenSplits } from './even-splits.ts'
import { exportNames } from './export.ts'
import { focus } from './focus.ts'
import { history } from './history.ts'
import { importOffer } from './import-offer.ts'
import { importNames } from './import.ts'
import { launchOptions } from './launch-options.ts'
import { list } from './list.ts'
import { moveTab } from './move-tab.ts'
import { move } from './move.ts'
import { nextRename } from './next-rename.ts'
import type { Context, Operation } from './operation.ts'
import { preview } from './preview.ts'
import { projects } from './projects.ts'
import { rename } from './rename.ts'
import { reopen } from './reopen.ts'
import { reply } from './reply.ts'
import { report } from './report.ts'
import { resizeSplit } from './resize-split.ts'
import { retry } from './retry.ts'
import { seen } from './seen.ts'
import { send } from './send.ts'
import { setColours } from './set-colours.ts'
import { settings } from './settings.ts'
import { showChanges } from './show-changes.ts'
import { show } from './show.ts'
import { spawn } from './spawn.ts'
import { start } from './start.ts'
import { status } from './status.ts'
import { stop } from './stop.ts'
import { swap } from './swap.ts'
import { toolsListed } from './tools-listed.ts'
import { wait } from './wait.ts'
import { worktreeForget } from './worktree-forget.ts'
import { worktreeList } from './worktree-list.ts'
import { worktreeOptions } from './worktree-options.ts'
import { worktreeRemove } from './worktree-remove.ts'
import { worktreeRestore } from './worktree-restore.ts'
import { zoom } from './zoom.ts'

/** To add an operation: give it an input and an output in src-shared/operations.ts, a file here, and a row below. */
const OPERATIONS: { [N in OperationName]: Operation<N> } = {
  announceAgent,
  busyPanes,
  capture,
  close,
  completeFolder,
  dismiss,
  doctor,
  evenSplits,
  export: exportNames,
  focus,
  history,
  import: importNames,
  importOffer,
  launchOptions,
  list,
  move,
  moveTab,
  nextRename,
  preview,
  projects,
  rename,
  reopen,
  reply,
  report,
  resizeSplit,
  retry,
  seen,
  send,
  setColours,
  settings,
  show,
  showChanges,
  spawn,
  start,
  status,
  stop,
  swap,
  toolsListed,
  wait,
  worktreeForget,
  worktreeList,
  worktreeOptions,
  worktreeRemove,
  worktreeRestore,
  zoom,
}

/** These look for programs, or run git, so they wait for the login shell's variables. */
const NEED_ENVIRONMENT: OperationName[] = [
  'launchOptions',
  'spawn',
  'worktreeForget',
  'worktreeList',
  'worktreeOptions',
  'worktreeRemove',
  'worktreeRestore',
]

export function describeIssues({ issues }: z.ZodError): string {
  return issues.map(({ path, message }) => (path.length > 0 ? `${path.join('.')}: ${message}` : message)).join('; ')
}

function isOperationName(name: string): name is OperationName {
  return Object.hasOwn(OPERATIONS, name)
}

async function run<N extends OperationName>(context: Context, name: N, input: unknown): Promise<OutputOf<N>> {
  const parsed = operationInputs[name].safeParse(input)
  if (!parsed.success)
    throw new CallsignError('INVALID_INPUT', `Bad input for ${name}. ${describeIssues(parsed.error)}`)
  if (NEED_ENVIRONMENT.includes(name)) await context.environmentKnown
  return OPERATIONS[name](context, parsed.data as InputOf<N>)
}

export async function runOperation(context: Context, name: string, input: unknown): Promise<unknown> {
  if (!isOperationName(name)) throw new CallsignError('INVALID_MESSAGE', `There is no operation called "${name}".`)
  return run(context, name, input)
}
