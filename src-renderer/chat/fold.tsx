import { ChevronRight, type LucideIcon } from 'lucide-react'
import { createContext, use, useEffect, useState, type ReactElement, type ReactNode } from 'react'

/** The user's choices, by item. They outlast the page's elements, which go with a change of tab. */
export const FoldsContext = createContext(new Map<string, boolean>())

interface Props {
  id: string
  icon: LucideIcon
  summary: ReactNode
  /** Until the user chooses. */
  isOpenAtFirst?: boolean
  /** Each new one opens it. */
  sought?: object
  children: ReactNode
}

/** One line that opens. What is folded away is not in the page. */
export function Fold({ id, icon: Icon, summary, isOpenAtFirst = false, sought, children }: Props): ReactElement {
  const folds = use(FoldsContext)
  const [choice, setChoice] = useState<{ isOpen?: boolean; sought?: object }>({ isOpen: folds.get(id) })
  if (sought && choice.sought !== sought) setChoice({ isOpen: true, sought })
  useEffect(() => {
    if (choice.isOpen !== undefined) folds.set(id, choice.isOpen)
  }, [folds, id, choice.isOpen])
  const isOpen = choice.isOpen ?? isOpenAtFirst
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
