import type { ReactElement } from 'react'
import { CopyButton } from './copy-button.tsx'
import { Highlighted } from './highlighted.tsx'
import { withVisibleBidi } from './visible.ts'

/** Code that is still coming is coloured so many lines at a time, so that only its last lines are coloured again. */
const STRETCHES = /(?:[^\n]*\n){1,20}|[^\n]+/g

interface Props {
  code: string
  language?: string
  isGrowing: boolean
}

export function CodeBlock({ code, language, isGrowing }: Props): ReactElement {
  const stretches = isGrowing ? (code.match(STRETCHES) ?? []) : [code]
  return (
    <div className="code-block" dir="ltr">
      <CopyButton label="Copy Code" text={code} />
      <pre>
        {stretches.map((stretch, index) => (
          <div key={index}>
            <Highlighted code={withVisibleBidi(stretch)} language={language} />
          </div>
        ))}
      </pre>
    </div>
  )
}
