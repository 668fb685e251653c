import { KIND_LABELS, type AgentKind } from '../../../src-shared/kinds.ts'
import type { Gate } from '../requests.ts'

export const TO_TERMINAL = 'terminal'

export function trustGate(agent: AgentKind, folder: string): Gate {
  const label = KIND_LABELS[agent]
  return {
    gate: 'trust',
    folder,
    text: `Do you trust ${folder}? ${label} will read its files, and run any hooks and servers that it sets up.`,
    choices: [
      { id: 'allow', label: 'Trust this folder' },
      { id: TO_TERMINAL, label: 'Decide in the terminal' },
      { id: 'deny', label: 'Do not trust it' },
    ],
  }
}

export function signInGate(agent: AgentKind): Gate {
  return {
    gate: 'sign-in',
    text: `${KIND_LABELS[agent]} is not signed in, or its login was refused. Sign in through its terminal, and then switch back.`,
    choices: [
      { id: TO_TERMINAL, label: 'Open the terminal' },
      { id: 'deny', label: 'Stay in the chat' },
    ],
  }
}
