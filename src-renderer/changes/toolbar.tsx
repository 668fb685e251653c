import { Columns2, Keyboard, ListFilter, ListTree, X, type LucideIcon } from 'lucide-react'
import { useId, useRef, type KeyboardEvent, type MouseEvent, type ReactElement } from 'react'
import { useStore } from 'zustand'
import { countOf } from '../../src-shared/count-of.ts'
import { IconButton } from '../ui/icon-button.tsx'
import { keyLabel, runKey, type PaneKeyId } from './keys.ts'
import type { Review } from '../core/changes-listing.ts'
import { useFromReading, useReading } from './reading.ts'
import { useFocus } from './use-focus.ts'

function Toggle({
  id,
  icon,
  label,
  isOn,
}: {
  id: PaneKeyId
  icon: LucideIcon
  label: string
  isOn: boolean
}): ReactElement {
  const reading = useReading()
  return (
    <IconButton
      icon={icon}
      label={label}
      title={`${label} (${keyLabel(id)})`}
      aria-pressed={isOn}
      onMouseDown={(event) => event.preventDefault()}
      onClick={() => runKey(reading, id)}
    />
  )
}

function Scope(): ReactElement {
  const reading = useReading()
  const { listing } = reading
  const { uncommitted, review } = useStore(listing.store)
  const name = useId()
  const base = review?.uncommitted === false ? review.base : 'its base'
  const choices = [
    [false, 'Branch', `All that ${base} does not have`],
    [true, 'Uncommitted', 'Only what has not been committed'],
  ] as const
  // After a click, the arrows are for the diff. A label would give its button the keyboard.
  const choose = (event: MouseEvent, value: boolean): void => {
    if (event.detail === 0) return
    event.preventDefault()
    listing.setUncommitted(value)
    reading.set({ toFocus: 'diff' })
  }
  return (
    <div className="changes-scope" role="radiogroup" aria-label="Changes to show">
      {choices.map(([value, label, hint]) => (
        <label key={label} title={`${hint} (${keyLabel('scope')})`} onClick={(event) => choose(event, value)}>
          <input
            type="radio"
            name={name}
            checked={value === uncommitted}
            onChange={() => listing.setUncommitted(value)}
          />
          {label}
        </label>
      ))}
    </div>
  )
}

function summaryOf({ files, base, uncommitted }: Review, hasBase: boolean): string {
  const viewed = files.filter((file) => file.viewed).length
  const all = countOf(files.length, 'file')
  if (viewed > 0) return `${viewed} of ${all} viewed`
  return uncommitted || !hasBase ? all : `${all} against ${base}`
}

export function Toolbar({ hasBase }: { hasBase: boolean }): ReactElement {
  const { review, uncommitted } = useStore(useReading().listing.store)
  const showsTree = useFromReading((state) => state.showsTree)
  const isSplit = useFromReading((state) => state.isSplit)
  const isFiltering = useFromReading((state) => state.filter !== undefined)
  const showsKeys = useFromReading((state) => state.showsKeys)
  return (
    <>
      <div className="changes-bar">
        <Toggle id="tree" icon={ListTree} label="File Tree" isOn={showsTree} />
        {(hasBase || uncommitted) && <Scope />}
        <span className="title changes-summary" role="status">
          {review && summaryOf(review, hasBase)}
        </span>
        <Toggle id="filter" icon={ListFilter} label="Filter Files" isOn={isFiltering} />
        <Toggle id="split" icon={Columns2} label="Side by Side" isOn={isSplit} />
        <Toggle id="help" icon={Keyboard} label="Keys" isOn={showsKeys} />
      </div>
      {isFiltering && <Filter />}
    </>
  )
}

function Filter(): ReactElement {
  const reading = useReading()
  const filter = useFromReading((state) => state.filter ?? '')
  const field = useRef<HTMLInputElement>(null)
  const focus = useFocus('filter', field)
  const close = (): void => reading.reshape({ filter: undefined, toFocus: 'diff' })
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.nativeEvent.isComposing) return
    if (event.key === 'Escape') close()
    else if (event.key === 'Enter' || event.key === 'ArrowDown') reading.set({ toFocus: 'diff' })
    else return
    event.preventDefault()
  }
  const narrow = (to: string): void => {
    reading.reshape({ filter: to })
    reading.goTo(reading.state.rows.all[0]?.key, 'top')
  }
  return (
    <div className="changes-bar changes-filter">
      <ListFilter size={14} aria-hidden />
      <input
        ref={field}
        className="bare"
        aria-label="Filter files"
        placeholder="Part of a path"
        spellCheck={false}
        value={filter}
        onChange={(event) => narrow(event.target.value)}
        onKeyDown={onKeyDown}
        {...focus}
      />
      <IconButton icon={X} label="Close Filter" title="Close Filter (Esc)" onClick={close} />
    </div>
  )
}
