import { useEffect, useId, useRef, useState, type ReactElement, type SyntheticEvent } from 'react'
import type { LaunchOptions } from '../../src-shared/contract/operations.ts'
import { messageOf } from '../../src-shared/errors.ts'
import { isAgentKind, isPaneKind, KIND_LABELS } from '../../src-shared/kinds.ts'
import type { PaneMode } from '../../src-shared/model.ts'
import { withTilde } from '../../src-shared/paths.ts'
import { useCore, useFromCore, useHomeDirectory } from '../core/handle.ts'
import { KindIcon } from '../ui/kind-icon.tsx'
import { Problem } from '../ui/problem.tsx'
import { goToPane } from '../window/focus.ts'
import { focusedPaneId, useWindow, type WindowState } from '../window/state.ts'
import { recall, remember } from '../window/storage.ts'
import { showWarnings } from '../actions/missing-folder.ts'
import { FolderField } from '../ui/folder-field.tsx'
import './launcher.css'
import { ModeChoice } from './mode-choice.tsx'
import { useWorktreeChoice } from './worktree-fields.tsx'

const LAST_KIND = 'lastKind'
const LAST_MODE = 'lastMode'

type Request = NonNullable<WindowState['launcher']>

/** Chooses an agent and a folder. It opens on the last agent and the folder in view, so Enter is often enough. */
export function Launcher(request: Request): ReactElement {
  const core = useCore()
  const connected = useFromCore(() => core.connected)
  const [options, setOptions] = useState<LaunchOptions>()
  useEffect(() => {
    // The notice about a lost connection covers a failure here.
    if (connected) core.call('launchOptions', {}).then(setOptions, () => undefined)
  }, [core, connected])
  return options ? <LaunchForm {...request} options={options} /> : <div className="launcher" aria-busy />
}

function LaunchForm({
  options: { kinds, others, folders },
  split,
  folder: given,
}: Request & { options: LaunchOptions }): ReactElement {
  const core = useCore()
  const homeDirectory = useHomeDirectory()
  const choices = [...kinds.map(({ kind: name, problem }) => ({ name, label: KIND_LABELS[name], problem })), ...others]
  const [kind, setKind] = useState(() => {
    const usable = choices.filter(({ problem }) => problem === undefined).map((option) => option.name)
    return usable.find((option) => option === recall('localStorage', LAST_KIND)) ?? usable[0] ?? 'shell'
  })
  const [mode, setMode] = useState<PaneMode>(() => (recall('localStorage', LAST_MODE) === 'chat' ? 'chat' : 'terminal'))
  const hasModes = isPaneKind(kind) && isAgentKind(kind)
  // Until the person types a folder it is that pane's, which the agent's own record can still correct.
  const [paneInView] = useState(() => split?.paneId ?? focusedPaneId(useWindow.getState()))
  const followed = useFromCore(() => core.pane(paneInView)?.cwd)
  const [typedFolder, setFolder] = useState<string>()
  const folder = typedFolder ?? withTilde(given ?? followed ?? folders[0] ?? homeDirectory, homeDirectory)
  const worktree = useWorktreeChoice(folder.trim() || '~')
  const [isOpening, setOpening] = useState(false)
  const [name, setName] = useState('')
  const [error, setError] = useState<string>()
  const opening = useRef(false)
  const form = useRef<HTMLFormElement>(null)
  const nameId = useId()
  useEffect(() => form.current?.querySelector<HTMLElement>(':checked')?.focus(), [])

  const open = async (event: SyntheticEvent): Promise<void> => {
    event.preventDefault()
    if (opening.current) return
    opening.current = true
    setOpening(true)
    const submitted = useWindow.getState().launcher
    try {
      const pane = await core.call('spawn', {
        kind,
        chat: (hasModes && mode === 'chat') || undefined,
        cwd: folder.trim() || '~',
        name: name.trim() || undefined,
        ...worktree.input,
        split: split?.paneId,
        down: split?.direction === 'down',
      })
      remember('localStorage', LAST_KIND, kind)
      if (hasModes) remember('localStorage', LAST_MODE, mode)
      // The pane can show before this answer, so the user may have opened the next launcher.
      const { launcher } = useWindow.getState()
      if (launcher === undefined || launcher === submitted) {
        useWindow.setState({ launcher: undefined })
        goToPane(core, pane.id)
      }
      showWarnings(pane)
    } catch (failure) {
      setError(messageOf(failure))
    }
    opening.current = false
    setOpening(false)
  }

  const chosen = choices.find((option) => option.name === kind)
  const problem = error ?? chosen?.problem
  return (
    <form ref={form} className="launcher" onSubmit={(event) => void open(event)} onChange={() => setError(undefined)}>
      <div className="kinds" role="radiogroup" aria-label="Agent">
        {choices.map((option) => (
          <label key={option.name} className="kind" data-missing={option.problem !== undefined}>
            <input type="radio" name="kind" checked={kind === option.name} onChange={() => setKind(option.name)} />
            <KindIcon kind={isPaneKind(option.name) ? option.name : 'shell'} size={20} />
            {option.label}
            {option.problem !== undefined && <small>Not installed</small>}
          </label>
        ))}
      </div>
      <FolderField value={folder} recent={folders} onChange={setFolder} />
      <div className="field-row">
        <div className="field">
          <label htmlFor={nameId}>Call it</label>
          <input
            id={nameId}
            dir="auto"
            autoComplete="off"
            placeholder="Optional. Rename it at any time"
            value={name}
            onChange={(event) => setName(event.target.value)}
          />
        </div>
        {worktree.branchField}
      </div>
      {worktree.moreFields}
      <div className="launcher-end">
        {hasModes && <ModeChoice value={mode} onChange={setMode} />}
        <Problem text={problem} />
        <button type="submit" className="button button-primary">
          {isOpening && worktree.isNew ? 'Making the worktree…' : `Open ${chosen?.label ?? kind}`}
        </button>
      </div>
    </form>
  )
}
