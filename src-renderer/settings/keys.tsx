import { RotateCcw } from 'lucide-react'
import { useEffect, useState, type ReactElement } from 'react'
import { normalizeKey } from '../../src-shared/bindings.ts'
import { COMMANDS, type CommandId } from '../../src-shared/commands.ts'
import type { SettingValues } from '../../src-shared/settings.ts'
import { OFFERED, useBindings } from '../commands/bindings.ts'
import { keyHint, keyOf } from '../commands/keys.ts'
import { useCore, type CoreHandle } from '../core/handle.ts'
import { IconButton } from '../ui/icon-button.tsx'
import { saveSetting } from '../window/settings.ts'
import { showError } from '../window/state.ts'

function bind(core: CoreHandle, id: CommandId, keys: string[] | undefined): void {
  saveSetting(core, `keys.${id}`, keys).catch(showError)
}

/** The cheat sheet, and the place where a key is changed. */
export function Keys({ values }: { values: SettingValues }): ReactElement {
  const core = useCore()
  const { problems } = useBindings()
  const [recording, setRecording] = useState<CommandId>()
  useEffect(() => {
    if (recording === undefined) return undefined
    const record = (event: KeyboardEvent): void => {
      event.preventDefault()
      event.stopPropagation()
      const pressed = keyOf(event)
      const key = normalizeKey(pressed)
      if (key !== undefined || pressed === 'Backspace') bind(core, recording, key === undefined ? [] : [key])
      if (key !== undefined || pressed === 'Backspace' || pressed === 'Escape') setRecording(undefined)
    }
    // Ahead of the dialog, which would close on Esc.
    window.addEventListener('keydown', record, true)
    return () => window.removeEventListener('keydown', record, true)
  }, [core, recording])

  const problemsOf = (command: CommandId | undefined): ReactElement[] =>
    problems
      .filter((problem) => problem.command === command)
      .map(({ text }) => (
        <p key={text} className="setting-error" role="alert">
          {text}
        </p>
      ))
  return (
    <>
      <p className="setting-help setting-lead">Choose a key to change it. Backspace leaves the command with none.</p>
      {problemsOf(undefined)}
      {OFFERED.map((id) => (
        <div key={id} className="setting setting-key" role="group" aria-label={COMMANDS[id].title}>
          <span>{COMMANDS[id].title}</span>
          {id in values.keys && (
            <IconButton
              icon={RotateCcw}
              size={13}
              label="Use the default key"
              onClick={({ currentTarget: { nextElementSibling: key } }) => {
                // This button is about to go.
                if (key instanceof HTMLElement) key.focus()
                bind(core, id, undefined)
              }}
            />
          )}
          <button
            type="button"
            className="key-button"
            aria-pressed={recording === id}
            data-takes-keys={recording === id}
            onClick={() => setRecording(id)}
            onBlur={() => setRecording(undefined)}
          >
            {recording === id ? 'Press a key…' : (keyHint(id) ?? <span className="setting-help">None</span>)}
          </button>
          {problemsOf(id)}
        </div>
      ))}
    </>
  )
}
