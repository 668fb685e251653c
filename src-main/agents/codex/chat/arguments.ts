import { CallsignError } from '../../../../src-shared/errors.ts'
import type { ChatStart } from '../../chat.ts'
import { flagValue, groupArguments, pickFlags, valueIn } from '../../flags.ts'
import { flagRules } from '../flags.ts'
import { BYPASS_FLAGS } from './modes.ts'

/* Its app server takes few of its terminal's flags, so the others become settings. */

const PASSED_ON = ['-c', '--config', '--enable', '--disable', '--strict-config']
const FOR_THE_SCREEN = ['--no-alt-screen', '--no-daemon']
const FLAGS = { model: ['-m', '--model'], sandbox: ['-s', '--sandbox'], approval: ['-a', '--ask-for-approval'] }
const TRANSLATED = [...Object.values(FLAGS).flat(), ...BYPASS_FLAGS, '--full-auto', '--search', '--add-dir']

function optionsIn(args: string[]): { model?: string; sandbox?: string; approvalPolicy?: string } {
  const has = (...flags: string[]): boolean => pickFlags(args, flagRules, flags).length > 0
  const model = flagValue(args, flagRules, FLAGS.model)
  if (has(...BYPASS_FLAGS)) return { model, sandbox: 'danger-full-access', approvalPolicy: 'never' }
  return {
    model,
    sandbox: flagValue(args, flagRules, FLAGS.sandbox) ?? (has('--full-auto') ? 'workspace-write' : undefined),
    approvalPolicy: flagValue(args, flagRules, FLAGS.approval),
  }
}

/** A flag that was dropped might have been the one that kept it in bounds, so one that is not known is refused. */
export function serverArguments(args: string[]): string[] {
  const groups = groupArguments(args, flagRules)
  const other = groups.find(({ flag = '' }) => ![...PASSED_ON, ...FOR_THE_SCREEN, ...TRANSLATED].includes(flag))
  if (other) throw new CallsignError('UNSUPPORTED', `Codex takes ${other.flag ?? other.words[0]} only in a terminal.`)
  const roots = groups.filter(({ flag }) => flag === '--add-dir').map(valueIn)
  const settings = {
    web_search: groups.some(({ flag }) => flag === '--search') ? 'live' : undefined,
    'sandbox_workspace_write.writable_roots': roots.length > 0 ? roots : undefined,
  }
  const added = Object.entries(settings).flatMap(([key, value]) =>
    value ? ['-c', `${key}=${JSON.stringify(value)}`] : [],
  )
  return [...pickFlags(args, flagRules, PASSED_ON), ...added]
}

export function threadOptions({ args, cwd, resumeId: threadId }: ChatStart): object {
  return { ...optionsIn(args), cwd, ...(threadId !== undefined && { threadId, excludeTurns: true }) }
}
