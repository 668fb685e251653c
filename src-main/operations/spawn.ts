import { homedir } from 'node:os'
import { isAgentCommand } from '../../src-shared/automatic-names.ts'
import type { InputOf, OutputOf } from '../../src-shared/contract/operations.ts'
import { CallsignError } from '../../src-shared/errors.ts'
import { isAgentKind, type AgentKind } from '../../src-shared/kinds.ts'
import { parseName, type NameOffer } from '../../src-shared/names.ts'
import { addPane } from '../../src-shared/tabs.ts'
import { ADAPTERS, configOf } from '../agents/adapters.ts'
import { reusableArguments } from '../agents/flags.ts'
import type { SavedConversation } from '../conversations/authority.ts'
import { findProgramFor, type LaunchIntent } from '../sessions/launch/launch-plan.ts'
import { resolveKind } from '../sessions/launch/other-agents.ts'
import { withSetup } from '../sessions/launch/setup-plan.ts'
import { requirePlainText } from '../sessions/terminal/submit.ts'
import { userEnvironment } from '../system/environment.ts'
import { expandPath } from '../system/files.ts'
import { newId } from '../system/ids.ts'
import { ensureFolder } from './ensure-folder.ts'
import { submitFirstPrompt } from './first-prompt.ts'
import { destinationOf, openTarget, sourceOf, type Context, type Operation } from './operation.ts'
import { findResumable, refuseIfOpen } from './resumable.ts'
import { resolveResume } from './resume-target.ts'
import { besideLead, inheritedEnvironment, starterOf } from './spawn-origin.ts'
import { claimSetup, prepareWorktree, refuseStrayOptions, type Prepared } from './spawn-worktree.ts'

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
  const prepared = await prepareFolder(context, folder, saved && isAgentKind(kind) ? kind : undefined, input)
  const { cwd, setupSkipped, warning } = prepared
  const hasMoved = saved !== undefined && cwd !== folder

  refuseIfOpen(context, kind, resume)
  const destination = destinationOf(context, input)
  const launch: LaunchIntent = { paneId: newId('p'), kind, cwd, args, env, resumeId: resume, hasMoved, settings }
  const plan = withSetup(context.home, launch, claimSetup(context, prepared))

  context.store.transact(() => {
    savePane(context, { ...launch, startedBy }, saved, name, prompt)
    if (hasMoved) context.panes.setMoved(launch.paneId, folder, cwd)
    context.tabs.update(
      (tabs, isAgent) =>
        besideLead(context, tabs, launch.paneId, input) ?? addPane(tabs, launch.paneId, destination, isAgent),
    )
    context.recentFolders.note(hasMoved ? cwd : folder)
  })

  const pane = context.supervisor.pane(launch.paneId)
  pane.callerEnv = input.env
  context.supervisor.run(pane, plan)
  if (prompt) void submitFirstPrompt(context, pane, prompt)
  return { ...context.views.pane(pane.id), setupSkipped, warning }
}

/** A conversation is resumed in its own folder for as long as that is there. */
async function prepareFolder(
  context: Context,
  folder: string,
  resumed: AgentKind | undefined,
  input: InputOf<'spawn'>,
): Promise<Prepared> {
  if (input.worktree !== undefined) return prepareWorktree(context, folder, input.worktree, input)
  return resumed ? ensureFolder(context, folder, resumed, input) : { cwd: folder }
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
