import { ChevronDown } from 'lucide-react'
import { memo, type ReactElement } from 'react'
import { useStore } from 'zustand'
import type { Choice } from '../../src-shared/chat.ts'
import { useCore } from '../core/handle.ts'
import { returnKeyboard } from '../window/focus.ts'
import { showError } from '../window/state.ts'
import type { Chat } from './chats.ts'

interface Props {
  name: string
  choices: Choice[]
  value: string | undefined
  onChange: (id: string) => void
}

/** It shows what the agent says is in force, even if that is not among its choices. */
function Picker({ name, choices, value = '', onChange }: Props): ReactElement | null {
  if (choices.length === 0 && value === '') return null
  const chosen = choices.find(({ id }) => id === value)
  return (
    <div className="picker-frame">
      <select
        className="picker"
        aria-label={name}
        title={chosen?.description ?? name}
        value={value}
        onChange={(event) => onChange(event.target.value)}
      >
        {!chosen && (
          <option value={value} disabled>
            {value || `Default ${name.toLowerCase()}`}
          </option>
        )}
        {choices.map(({ id, label, description }) => (
          <option key={id} value={id} data-description={description}>
            {label}
          </option>
        ))}
      </select>
      <ChevronDown size={12} aria-hidden />
    </div>
  )
}

export const Pickers = memo(({ chat }: { chat: Chat }): ReactElement => {
  const core = useCore()
  const { models, model, permissionModes, permissionMode } = useStore(chat.store)
  const choose = (choice: { model?: string; permissionMode?: string }): void => {
    // The list gives the keyboard to its button as it closes.
    requestAnimationFrame(returnKeyboard)
    core.call('chatChoose', { target: chat.paneId, ...choice }).catch(showError)
  }
  return (
    <div className="pickers">
      <Picker name="Model" choices={models} value={model} onChange={(id) => choose({ model: id })} />
      <Picker
        name="Permission mode"
        choices={permissionModes}
        value={permissionMode}
        onChange={(id) => choose({ permissionMode: id })}
      />
    </div>
  )
})
