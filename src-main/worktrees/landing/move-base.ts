import { CallsignError, messageOf } from '../../../src-shared/errors.ts'
import { isFolder } from '../../system/files.ts'
import { gitAsUser } from '../as-user.ts'
import { commitOf, contains, gitIfAny } from '../git.ts'
import type { BaseMove } from '../pending.ts'
import type { Origin } from '../repository.ts'
import type { WorktreeRecords } from '../table.ts'
import { refuseOverwriting } from './in-the-way.ts'
import { takeBack } from './take-back.ts'

function endsOf({ landed: { before, after }, isUndo }: BaseMove): [from: string, to: string] {
  return isUndo ? [after, before] : [before, after]
}

/** Records a move that has happened, or else takes back what there was of it. Returns whether it has. */
export async function settleBaseMove({ store, worktrees }: WorktreeRecords, move: BaseMove): Promise<boolean> {
  const { gitDir, worktree, checkout, landed, isUndo } = move
  const [ref, [from, to]] = [`refs/heads/${landed.base}`, endsOf(move)]
  const now = await commitOf(gitDir, ref)
  const hasMoved = now !== undefined && (await contains(gitDir, now, landed.after)) !== Boolean(isUndo)
  if (now === from && checkout !== undefined && isFolder(checkout)) {
    if ((await gitIfAny(checkout, ['symbolic-ref', '--quiet', 'HEAD'])) === ref) await takeBack(checkout, from, to)
  }
  store.transact(() => {
    if (hasMoved) worktrees.amendTask(worktree, { landed: isUndo ? undefined : landed })
    worktrees.end(move)
  })
  return hasMoved
}

async function run(origin: Origin, move: BaseMove): Promise<string> {
  const { gitDir, checkout, landed, isUndo } = move
  const [from, to] = endsOf(move)
  if (checkout !== undefined && !isUndo) {
    const untouching = ['--ff-only', '--no-squash', '--no-autostash', '--no-overwrite-ignore']
    return gitAsUser(origin, checkout, ['merge', '--quiet', ...untouching, to])
  }
  if (checkout !== undefined) {
    await gitAsUser(origin, checkout, ['update-index', '-q', '--unmerged', '--refresh'])
    // Unlike a reset, this leaves staged whatever else the user has staged.
    await gitAsUser(origin, checkout, ['read-tree', '-m', '-u', '--no-recurse-submodules', from, to])
  }
  const reason = `callsign: ${isUndo ? 'unfinish' : 'finish'} ${landed.branch}`
  return gitAsUser(origin, checkout ?? gitDir, ['update-ref', '-m', reason, `refs/heads/${landed.base}`, to, from])
}

/**
 * Moves the base's branch, and the files of its checkout with it, or else neither. Returns what hooks printed. Call it in
 * the repository's turn, with a signal that only the core's end fires.
 */
export async function moveBase(
  records: WorktreeRecords,
  origin: Origin,
  wanted: Pick<BaseMove, 'worktree' | 'checkout' | 'landed' | 'isUndo'>,
): Promise<string> {
  const { store, worktrees } = records
  const { gitDir, project } = origin
  const move: BaseMove = { kind: 'move', gitDir, project, path: gitDir, ...wanted }
  if (worktrees.pending().some(({ path }) => path === gitDir)) {
    const message = `An earlier merge in ${project} was cut off, and git cannot take it back yet. See \`git status\` there.`
    throw new CallsignError('GIT_FAILED', message)
  }
  if (move.checkout !== undefined) await refuseOverwriting(move.checkout, ...endsOf(move))
  store.transact(() => worktrees.begin(move))
  const outcome = await run(origin, move).then(
    (output) => ({ output }),
    (error: unknown) => ({ error }),
  )
  const failure =
    'error' in outcome ? outcome.error : new CallsignError('GIT_FAILED', `Git did not move ${move.landed.base}.`)
  const hasMoved = await settleBaseMove(records, move).catch((cause: unknown) => {
    const rest = `The files in ${move.checkout ?? project} will be put back when git can do that: ${messageOf(cause)}`
    throw 'error' in outcome ? new CallsignError('GIT_FAILED', `${messageOf(failure)}\n${rest}`) : cause
  })
  // A hook that fails or hangs after the move has not undone it.
  if (hasMoved) return 'output' in outcome ? outcome.output : ''
  throw failure
}
