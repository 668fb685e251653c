import { ArrowDown } from 'lucide-react'
import { useLayoutEffect, useRef, type ReactElement, type ReactNode } from 'react'
import { useStore } from 'zustand'
import { Problem } from '../ui/problem.tsx'
import { useSettings } from '../window/settings.ts'
import { FoldsContext } from './fold.tsx'
import { Item } from './item.tsx'
import './messages.css'
import { Scrolling } from './scrolling.ts'
import { endOf, holdsEnd, type Held, type Transcript } from './transcript.ts'

interface Props {
  transcript: Transcript
  isLive?: boolean
  /** Stands for the items while there are none. */
  empty: ReactNode
  /** What follows the last item. */
  children?: ReactNode
}

/** A sought item is gone to once, and not again when its tab is next shown. */
const revealed = new WeakSet<NonNullable<Held['sought']>>()

/** A conversation, live or saved. */
export function Messages({ transcript, isLive, empty, children }: Props): ReactElement {
  const held = useStore(transcript.store)
  const { items, from, total, sought, isFollowing, isLoaded, problem } = held
  const fontSize = useSettings((settings) => settings.values.font.size)
  const scroller = useRef<HTMLDivElement>(null)
  const scrolling = useRef<Scrolling>(undefined)
  useLayoutEffect(() => {
    const own = scroller.current ? new Scrolling(scroller.current, transcript) : undefined
    scrolling.current = own
    return () => own?.dispose()
  }, [transcript])
  useLayoutEffect(() => {
    if (sought && !revealed.has(sought)) {
      revealed.add(sought)
      scrolling.current?.reveal(sought.place)
    }
    scrolling.current?.settle()
  }, [items, sought, isFollowing])

  const latestTodos = holdsEnd(held) && items.findLast(({ type }) => type === 'todos')
  const turn = (side: 'earlier' | 'later', count: number): ReactNode =>
    count > 0 && (
      <button type="button" className="messages-turn" onClick={() => void transcript.extend(side)}>
        {count.toLocaleString('en')} {side}
      </button>
    )
  return (
    <div className="messages" style={{ fontSize }}>
      <div
        ref={scroller}
        className="messages-scroller"
        role="log"
        aria-label="Messages"
        aria-live={isLive && isFollowing ? 'polite' : 'off'}
        aria-busy={!isLoaded && problem === undefined}
        tabIndex={0}
      >
        <div className="messages-column">
          {turn('earlier', from)}
          {isLoaded && total === 0 && empty}
          <FoldsContext value={transcript.folds}>
            {items.map((item, index) => (
              <Item
                key={item.id}
                item={item}
                place={from + index}
                sought={sought?.place === from + index ? sought : undefined}
                isLatest={item === latestTodos}
              />
            ))}
          </FoldsContext>
          {holdsEnd(held) ? children : turn('later', total - endOf(held))}
        </div>
      </div>
      <Problem text={problem} />
      {!isFollowing && (
        <button
          type="button"
          className="messages-to-end"
          aria-label="Go to the End"
          title="Go to the End"
          onMouseDown={(event) => event.preventDefault()}
          onClick={() => void transcript.goToEnd()}
        >
          <ArrowDown size={15} aria-hidden />
        </button>
      )}
    </div>
  )
}
