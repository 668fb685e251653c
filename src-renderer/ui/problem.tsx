import type { ReactElement } from 'react'
import './problem.css'
import { Prose } from './prose.tsx'

/** Why what a dialog was asked to do has failed. */
export function Problem({ text }: { text: string | undefined }): ReactElement | null {
  return text ? (
    <p className="problem" role="alert">
      <Prose text={text} />
    </p>
  ) : null
}
