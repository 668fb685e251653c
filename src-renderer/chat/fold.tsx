import { ChevronRight, type LucideIcon } from 'lucide-react'
import { useState, type ReactElement, type ReactNode } from 'react'

interface Props {
  icon: LucideIcon
  summary: ReactNode
  /** Until the user chooses. */
  isOpenAtFirst?: boolean
  /** Each new one opens it. */
  sought?: object
  children: ReactNode
}

/** One line that opens. What is folded away is not in the page. */
export function Fold({ icon: Icon, summary, isOpenAtFirst = false, sought, children }: Props): ReactElement {
  const [choice, setChoice] = useState<{ isOpen: boolean; sought?: object }>()
  if (sought && choice?.sought !== sought) setChoice({ isOpen: true, sought })
  const isOpen = choice?.isOpen ?? isOpenAtFirst
  return (
    <>
      <button
        type="button"
        className="fold"
        aria-expanded={isOpen}
        onClick={() => setChoice({ isOpen: !isOpen, sought })}
      >
        <Icon size="1.05em" aria-hidden />
        {summary}
        <ChevronRight className="fold-arrow" size="1em" aria-hidden />
      </button>
      {isOpen && <div className="fold-body">{children}</div>}
    </>
  )
}
