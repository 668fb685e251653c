import { useEffect, useRef, useState } from 'react'
import { messageOf } from '../../src-shared/errors.ts'
import { showWarnings } from '../actions/missing-folder.ts'
import { useCore } from '../core/handle.ts'
import { goToPane } from '../window/focus.ts'
import { showError, useWindow } from '../window/state.ts'
import { withDraftTaken } from './draft.ts'
import { taskOf } from './form.ts'
import { launch, type Launch } from './launch.ts'

interface Submission {
  /** The prompt's text, while a launch is under way. */
  sending?: string
  error?: string
  clearError: () => void
  submit: (wanted: Launch) => Promise<void>
}

export function useSubmission(): Submission {
  const core = useCore()
  const [attempt, setAttempt] = useState<Pick<Submission, 'sending' | 'error'>>({})
  const isUnderWay = useRef(false)
  const isShown = useRef(false)
  useEffect(() => {
    isShown.current = true
    return () => void (isShown.current = false)
  }, [])

  const submit = async (wanted: Launch): Promise<void> => {
    if (isUnderWay.current) return
    isUnderWay.current = true
    setAttempt({ sending: wanted.prompt })
    const submitted = useWindow.getState().launcher
    const hasTask = taskOf(wanted.form, wanted.prompt) !== undefined
    try {
      const pane = await (hasTask ? withDraftTaken(() => launch(core, wanted)) : launch(core, wanted))
      // Whoever has left this launcher meanwhile is typing somewhere else.
      if (useWindow.getState().launcher === submitted) {
        useWindow.setState({ launcher: undefined })
        goToPane(core, pane.id)
      }
      showWarnings(pane)
      setAttempt({})
    } catch (failure) {
      setAttempt({ error: messageOf(failure) })
      if (!isShown.current) showError(`${messageOf(failure)}${hasTask ? ' The prompt is back in the launcher.' : ''}`)
    }
    isUnderWay.current = false
  }
  return { ...attempt, submit, clearError: () => setAttempt(({ sending }) => ({ sending })) }
}
