import type { ReactElement } from 'react'
import { COMMANDS, type CommandId } from '../../src-shared/commands.ts'
import { useBindings } from '../commands/bindings.ts'
import { keyHint } from '../commands/keys.ts'
import { Launcher } from './launcher.tsx'
import './welcome.css'

const FIRST_KEYS: CommandId[] = ['newTab', 'splitRight', 'rename', 'palette', 'searchHistory', 'worktrees']

export function Welcome(): ReactElement {
  useBindings()
  return (
    <div className="welcome">
      <div className="welcome-body">
        <h2>Start a conversation</h2>
        <p className="welcome-lead">Say what to do, and press Enter. Its name will follow it everywhere.</p>
        <Launcher />
        <dl className="welcome-keys">
          {FIRST_KEYS.map((id) => (
            <div key={id}>
              <dt>{COMMANDS[id].title}</dt>
              <dd>
                <kbd>{keyHint(id)}</kbd>
              </dd>
            </div>
          ))}
        </dl>
      </div>
    </div>
  )
}
