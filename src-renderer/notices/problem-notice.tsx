import { TriangleAlert } from 'lucide-react'
import { useState, type ReactElement } from 'react'
import { useBindings } from '../commands/bindings.ts'
import { DismissButton } from './start-notices.tsx'
import { useSettings } from '../window/settings.ts'
import { useWindow } from '../window/state.ts'

/** For a person who edits the file by hand. The settings view shows the same in place. */
export function SettingsProblemNotice(): ReactElement | null {
  const fault = useSettings((state) => state.problem)
  const isInView = useWindow((state) => state.dialog?.type === 'settings')
  const mistake = useBindings().problems.find(({ isIntended }) => !isIntended)?.text
  const text = [fault, mistake].filter(Boolean).join(' ')
  const [dismissed, setDismissed] = useState<string>()
  // Once a fault has gone, its return is news.
  if (dismissed !== undefined && dismissed !== text) setDismissed(undefined)
  if (text === '' || text === dismissed || isInView) return null
  return (
    <p className="notice" role="alert">
      <TriangleAlert size={15} aria-hidden />
      <span>
        <code>settings.json</code>: {text}
      </span>
      <DismissButton onClick={() => setDismissed(text)} />
    </p>
  )
}
