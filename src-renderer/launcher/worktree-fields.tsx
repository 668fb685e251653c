import { useId, useState, type ReactElement } from 'react'
import type { InputOf } from '../../src-shared/contract/operations.ts'
import { withTilde } from '../../src-shared/paths.ts'
import { remotesNamed, SETUP_FILE } from '../../src-shared/worktrees.ts'
import { useHomeDirectory } from '../core/handle.ts'
import { useCall } from '../core/use-call.ts'

/** Git is asked about a folder once its typing has paused. */
const TYPING_MS = 150

export interface WorktreeChoice {
  /** Beside the name. */
  branchField: ReactElement
  /** What a worktree that has yet to be made needs. */
  moreFields: ReactElement | undefined
  input: Pick<InputOf<'spawn'>, 'worktree' | 'fromMain' | 'base' | 'setup' | 'trustSetup'>
  isNew: boolean
}

export function useWorktreeChoice(folder: string): WorktreeChoice {
  const id = useId()
  const homeDirectory = useHomeDirectory()
  const [typed, setTyped] = useState({ branch: '', base: '', setup: '' })
  const [agreement, setAgreement] = useState<{ command: string; agrees: boolean }>()
  const { value } = useCall('worktreeOptions', { cwd: folder }, { delayMs: TYPING_MS })
  const { branches = [], checkedOut = [], remote = [], source, current, setup: offered } = value?.options ?? {}
  const branch = typed.branch.trim()
  const isNew = branch !== '' && !checkedOut.includes(branch)
  const isNewBranch = isNew && !branches.includes(branch)
  const usualBase = remotesNamed(remote, branch)[0] ?? current ?? 'HEAD'
  const base = (isNewBranch && typed.base.trim()) || undefined
  const agrees = offered !== undefined && (agreement?.command === offered.command ? agreement.agrees : offered.trusted)

  const field = (name: keyof typeof typed, label: string, placeholder: string): ReactElement => (
    <div className="field">
      <label htmlFor={`${id}-${name}`}>{label}</label>
      <input
        id={`${id}-${name}`}
        list={name === 'setup' ? undefined : `${id}-branches`}
        autoComplete="off"
        spellCheck={false}
        placeholder={placeholder}
        value={typed[name]}
        onChange={(event) => setTyped({ ...typed, [name]: event.target.value })}
      />
    </div>
  )
  const branchField = (
    <>
      {field(
        'branch',
        'Worktree',
        value && !value.options ? 'Needs a git repository' : 'Optional. A branch to work on',
      )}
      <datalist id={`${id}-branches`}>
        {branches.map((name) => (
          <option key={name} value={name} />
        ))}
      </datalist>
    </>
  )
  const moreFields = isNew ? (
    <>
      {(isNewBranch || !offered) && (
        <div className="field-row">
          {!offered && field('setup', 'Set-up command', 'Optional, such as npm ci')}
          {isNewBranch && field('base', 'New branch from', usualBase)}
        </div>
      )}
      {source !== undefined && (
        <p className="worktree-origin">
          {isNewBranch ? 'Starts from' : 'Checks out'} <code>{isNewBranch ? (base ?? usualBase) : branch}</code>, in a
          new worktree of <bdi>{withTilde(source, homeDirectory)}</bdi>
        </p>
      )}
      {offered && (
        <div className="setup-offer">
          <label>
            <input
              type="checkbox"
              checked={agrees}
              onChange={(event) => setAgreement({ command: offered.command, agrees: event.target.checked })}
            />
            <span>
              First run this repository's <code>{SETUP_FILE}</code>
            </span>
          </label>
          <pre tabIndex={0}>{offered.command}</pre>
        </div>
      )}
    </>
  ) : undefined

  const setup = offered
    ? agrees
      ? { trustSetup: offered.command }
      : { setup: '' }
    : { setup: typed.setup.trim() || undefined }
  return {
    branchField,
    moreFields,
    isNew,
    input: branch === '' ? {} : { worktree: branch, fromMain: true, base, ...setup },
  }
}
