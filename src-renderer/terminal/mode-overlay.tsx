import type { CSSProperties, KeyboardEvent, ReactElement } from 'react'
import { createPortal } from 'react-dom'
import { useStore } from 'zustand'
import './mode-overlay.css'
import type { Cell, Modes, ModeView } from './modes.ts'

/** The keys of the mode that a pane's terminal is in, and its marks on the text. */
export function ModeOverlay({ modes }: { modes: Modes }): ReactElement | null {
  const { view } = useStore(modes.store)
  if (!view) return null
  const { title, keys, problem, prompt } = view
  const onKeyDown = (event: KeyboardEvent<HTMLInputElement>): void => {
    if (event.nativeEvent.isComposing || (event.key !== 'Enter' && event.key !== 'Escape')) return
    event.preventDefault()
    prompt?.answer(event.key === 'Enter' ? event.currentTarget.value : undefined)
    modes.terminal.focus()
  }
  return (
    <div className="mode-bar" role="group" aria-label={title}>
      <b>{prompt?.label ?? title}</b>
      {prompt ? (
        <input
          className="bare"
          aria-label={prompt.label}
          placeholder="Enter finds, Esc goes back"
          spellCheck={false}
          autoFocus
          onKeyDown={onKeyDown}
          onBlur={() => modes.current?.view.prompt?.answer(undefined)}
        />
      ) : (
        <p className="mode-keys" role="status">
          {problem && <span className="mode-problem">{problem}</span>}
          {keys.map(([key, does]) => (
            <span key={key}>
              <kbd>{key}</kbd> {does}
            </span>
          ))}
        </p>
      )}
      {createPortal(<Marks modes={modes} view={view} />, modes.element)}
    </div>
  )
}

function Marks({ modes: { terminal }, view }: { modes: Modes; view: ModeView }): ReactElement {
  const { width = 0, height = 0 } = terminal.dimensions?.css.cell ?? {}
  const buffer = terminal.buffer.active
  const placeOf = ({ column, line }: Cell): CSSProperties => ({
    left: column * width,
    top: (line - buffer.viewportY) * height,
    minWidth: width * (buffer.getLine(line)?.getCell(column)?.getWidth() ?? 1),
    height,
  })
  return (
    <div className="mode-marks">
      {view.cursor && <span className="mode-cursor" style={placeOf(view.cursor)} />}
      {view.hints?.map((hint) => (
        <span key={`${hint.line} ${hint.column}`} className="mode-hint" style={placeOf(hint)}>
          <b>{hint.label}</b> {hint.detail}
        </span>
      ))}
    </div>
  )
}
