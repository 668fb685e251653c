import type { ReactElement } from 'react'
import { withTilde } from '../../src-shared/paths.ts'
import { useHomeDirectory } from '../core/handle.ts'
import { Switch } from '../launcher/switch.tsx'
import { TextField } from '../launcher/text-field.tsx'
import { SetupField, SetupOffer, type WorktreeProps } from '../launcher/worktree-fields.tsx'

/** The new worktree's branch. With none, the fork works in its parent's folder. */
export function PlaceField({ plan, onChange }: WorktreeProps): ReactElement {
  return (
    <TextField
      label="Worktree"
      placeholder="None. Works in the same folder"
      value={plan.branch}
      onChange={(branch) => onChange({ branch })}
    >
      <Switch
        label="New worktree"
        title="Give it a copy of the files, on a branch of its own"
        isOn={plan.branch.trim() !== ''}
        onChange={(wantsWorktree) => onChange({ wantsWorktree, branch: undefined })}
      />
    </TextField>
  )
}

/** Says where it will work, and asks what a new worktree needs. */
export function PlaceDetails({ folder, worktree }: { folder: string; worktree?: WorktreeProps }): ReactElement {
  const homeDirectory = useHomeDirectory()
  if (worktree?.plan.input.worktree === undefined) {
    return (
      <p className="worktree-origin">
        Shares the files in <bdi>{withTilde(folder, homeDirectory)}</bdi> with the original.
      </p>
    )
  }
  const { current = 'HEAD', setup } = worktree.repository
  return (
    <>
      <p className="worktree-origin">
        Starts from <code>{current}</code>, with a copy of its uncommitted changes.
      </p>
      {setup ? <SetupOffer {...worktree} /> : <SetupField {...worktree} />}
    </>
  )
}
