import { homedir } from 'node:os'
import { isAgentCommand } from '../../src-shared/automatic-names.ts'
import { CallsignError, toFailure } from '../../src-shared/errors.ts'
import { isAgentKind } from '../../src-shared/kinds.ts'
import { parseName, type NameOffer } from '../../src-shared/names.ts'
import type { InputOf, OutputOf } from '../../src-shared/operations.ts'
import { addPane } from '../../src-shared/tabs.ts'
import { ADAPTERS, configOf } from '../agents/adapters.ts'
import { reusableArguments } from '../agents/flags.ts'
import { expandPath } from '../files.ts'
import { newId } from '../ids.ts'
import type { SavedConversation } from '../names/authority.ts'
import { findProgramFor, requireConversationFolder, type LaunchIntent } from '../panes/launch-plan.ts'
import { resolveKind } from '../panes/other-agents.ts'
import { withSetup } from '../panes/setup-plan.ts'
import { requirePlainText } from '../panes/submit.ts'
import { userEnvironment } from '../terminals/environment.ts'
import { submitFirstPrompt } from './first-prompt.ts'
import { destinationOf, openTarget, sourceOf, type Context, type Operation } from './operation.ts'
import { explainMissing } from './repository.ts'
import { findResumable, refuseIfOpen } from './resumable.ts'
import { resolveResume } from './resume-target.ts'
import { besideLead, inheritedEnvironment, starterOf } from './spawn-origin.ts'
import { prepareWorktree, refuseStrayOptions, type Prepared } from './spawn-worktree.ts'
import { worktreeRestore } from './worktree-restore.ts'

export const spawn: Operation<'spawn'> = async (context, given) => {
  if (given.tab && given.split !== undefined) throw new CallsignError('INVALID_INPUT', '`tab` cannot go with `split`.')
  const input = { ...given, ...(await resolveResume(context, given)), env: inheritedEnvironment(context, given.env) }
  const startedBy = starterOf(context)
  return startedBy === undefined
    ? open(context, input)
    : context.agentPanes.admit(() => open(context, input, startedBy))
}

async function open(
  context: Context,
  input: InputOf<'spawn'> & { kind: string },
  startedBy?: string,
): Promise<OutputOf<'spawn'>> {
  const { prompt, resume, worktree } = input
  const [settings, callers] = [context.settings.read(), userEnvironment(process.env, input.env)]
  const { kind, args } = resolveKind(settings, callers, input.kind, input.args ?? [])
  const name =
    input.name === undefined ? undefined : { text: parseName(input.name), source: sourceOf(context, input.intent) }
  if (prompt !== undefined) requirePlainText(prompt)
  refuseStrayOptions(input)
  const { saved, env } = await findResumable(context, kind, resume, callers)
  const folder = saved?.directory ?? chosenFolder(context, input)
  // What can be refused is refused before a worktree is made for it.
  destinationOf(context, input)
  if (worktree !== undefined && (isAgentKind(kind) || !/[\\/]/.test(args[0] ?? '')))
    findProgramFor(settings, kind, folder, env, args)
  if (saved) await requireOwnFolder(context, folder, input)
  const { cwd, setup, setupSkipped }: Prepared =
    worktree === undefined ? { cwd: folder } : await prepareWorktree(context, folder, worktree, input)

  refuseIfOpen(context, kind, resume)
  const destination = destinationOf(context, input)
  const launch: LaunchIntent = { paneId: newId('p'), kind, cwd, args, env, resumeId: resume, settings }
  const plan = withSetup(context.home, launch, setup)

  context.store.transact(() => {
    savePane(context, { ...launch, startedBy }, saved, name, prompt)
    context.tabs.update(
      (tabs, isAgent) =>
        besideLead(context, tabs, launch.paneId, input) ?? addPane(tabs, launch.paneId, destination, isAgent),
    )
    context.recentFolders.note(folder)
  })

  const pane = context.supervisor.pane(launch.paneId)
  pane.callerEnv = input.env
  context.supervisor.run(pane, plan)
  if (prompt) void submitFirstPrompt(context, pane, prompt)
  return { ...context.views.pane(pane.id), setupSkipped }
}

/** A conversation is never resumed anywhere else. */
async function requireOwnFolder(context: Context, folder: string, { recreate, env }: InputOf<'spawn'>): Promise<void> {
  try {
    requireConversationFolder(folder)
  } catch (cause) {
    const error = await explainMissing(context, folder, cause)
    const gone = toFailure(error).goneWorktree
    if (!gone || !recreate) throw error
    await worktreeRestore(context, { cwd: gone.project, branch: gone.path, env })
  }
}

function chosenFolder(context: Context, { cwd, split }: InputOf<'spawn'>): string {
  if (cwd !== undefined) return expandPath(cwd)
  return split === undefined ? homedir() : openTarget(context, split).pane.cwd
}

function savePane(
  { names, naming, panes }: Context,
  { paneId: id, kind, cwd, args, env, startedBy }: LaunchIntent & { startedBy?: string },
  saved: SavedConversation | undefined,
  name: NameOffer | undefined,
  prompt: string | undefined,
): void {
  if (!isAgentKind(kind)) {
    panes.insert({
      id,
      kind,
      cwd,
      args,
      env: args.length === 0 && env['SHELL'] ? { SHELL: env['SHELL'] } : {},
      startedBy,
      label: name && { ...name, revision: 1 },
    })
    return
  }
  const { handle } = saved ? names.observe(kind, saved, cwd) : names.createPending(kind, cwd)
  if (name) names.offer(handle, name)
  // A lead will ask for its worker by this name, now and days later.
  if (name?.source === 'agent' && !saved) naming.generation.forgo(handle)
  if (prompt !== undefined && !isAgentCommand(prompt)) names.offerPrompt(handle, prompt)
  const setup = { args: reusableArguments(args, ADAPTERS[kind].flagRules), env: configOf(kind, env) }
  names.noteSetup(handle, setup)
  panes.insert({ id, kind, cwd, ...setup, handle, startedBy })
}
