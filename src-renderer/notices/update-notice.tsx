import { CircleArrowDown, CircleCheck, Info, TriangleAlert, type LucideIcon } from 'lucide-react'
import { useEffect, useState, type ReactElement } from 'react'
import type { UpdateState } from '../../src-shared/update.ts'
import { desktop } from '../platform.ts'
import { Prose } from '../ui/prose.tsx'
import { DismissButton } from './start-notices.tsx'

/** `proceed` is the label of the next step's button. */
function wordsFor(state: UpdateState): { icon?: LucideIcon; text: string; proceed?: string } {
  switch (state.stage) {
    case 'checking':
      return { text: 'Checking for updates…' }
    case 'current':
      return { icon: CircleCheck, text: `Callsign ${state.version} is the latest version.` }
    case 'available':
      return { text: `Callsign ${state.version} is available.`, proceed: 'Download' }
    case 'downloading':
      return { text: `Downloading Callsign ${state.version}…` }
    case 'ready':
      return { text: `Callsign ${state.version} is ready to install.`, proceed: 'Install and Restart' }
    case 'installing':
      return { text: `Installing Callsign ${state.version}…` }
    case 'failed':
      return { icon: TriangleAlert, text: state.problem, proceed: 'Try Again' }
    case 'unsupported':
      return { icon: Info, text: 'This build does not update itself. Upgrade it the way that you installed it.' }
  }
}

const proceed = (): void => desktop?.answerUpdate('proceed')
const dismiss = (): void => desktop?.answerUpdate('dismiss')

export function UpdateNotice(): ReactElement | null {
  const [state, setState] = useState<UpdateState>()
  useEffect(() => desktop?.followUpdate(setState), [])
  if (!state) return null

  const { icon: Icon = CircleArrowDown, text, proceed: label } = wordsFor(state)
  const hasFailed = state.stage === 'failed'
  return (
    <p className={hasFailed ? 'notice' : 'notice notice-calm'} role={hasFailed ? 'alert' : 'status'}>
      <Icon size={15} aria-hidden />
      <span>
        <Prose text={text} />
      </span>
      {state.stage === 'downloading' && <progress max={100} value={state.percent} aria-label="Downloaded" />}
      {label && (
        <button type="button" className="button" onClick={proceed}>
          {label}
        </button>
      )}
      {state.stage === 'checking' || state.stage === 'downloading' ? (
        <button type="button" className="button" onClick={dismiss}>
          Cancel
        </button>
      ) : (
        state.stage !== 'installing' && <DismissButton onClick={dismiss} />
      )}
    </p>
  )
}
