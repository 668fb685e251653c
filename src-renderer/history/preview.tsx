import { Pencil, X } from 'lucide-react'
import { useEffect, useLayoutEffect, useRef, useState, type KeyboardEvent, type ReactElement } from 'react'
import { PREVIEW_MESSAGES, type Preview } from '../../src-shared/history.ts'
import { KIND_LABELS } from '../../src-shared/kinds.ts'
import type { Conversation } from '../../src-shared/model.ts'
import { withTilde } from '../../src-shared/paths.ts'
import { useCore, useHistory, useHomeDirectory } from '../core/handle.ts'
import { useCall } from '../core/use-call.ts'
import { NameEditorSlot } from '../rename/name-editor.tsx'
import { IconButton } from '../ui/icon-button.tsx'
import { KindIcon } from '../ui/kind-icon.tsx'
import { leaveHistory, renameInHistory, resume } from '../actions/history.ts'
import { SaidText } from './marked.tsx'
import './preview.css'
import { useIsOpen } from './rows.tsx'

const TIME = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' })

/** It lies over the panes, and gives way as soon as the person turns to anything but history. */
export function HistoryPreview(): ReactElement | null {
  const core = useCore()
  const conversation = useHistory((state) => state.previewed)
  const query = useHistory((state) => state.shown.query)
  useEffect(() => {
    const closeIfOutside = ({ target }: Event): void => {
      const isOpen = core.history.state.cursor !== undefined || core.history.state.previewed !== undefined
      // While a menu is open, a click anywhere else lands on the page itself and only closes the menu.
      const isInside =
        target instanceof Element && (target.matches('html') || target.closest('.history, .preview, .menu'))
      if (!isOpen || isInside) return
      // Its blur is what saves a name, and there is none once it has gone.
      document.querySelector<HTMLElement>('.preview .name-editor')?.blur()
      core.history.choose(undefined)
    }
    for (const type of ['pointerdown', 'focusin']) document.addEventListener(type, closeIfOutside)
    return () => {
      for (const type of ['pointerdown', 'focusin']) document.removeEventListener(type, closeIfOutside)
      core.history.choose(undefined)
    }
  }, [core])
  return conversation ? <Panel key={conversation.handle} listed={conversation} query={query} /> : null
}

function Panel({ listed, query }: { listed: Conversation; query: string }): ReactElement {
  const core = useCore()
  const refreshedAt = useHistory((state) => state.refreshedAt)
  const homeDirectory = useHomeDirectory()
  const [page, setPage] = useState<{ query: string; from: number }>()
  const from = page?.query === query ? page.from : undefined
  const answer = useCall('preview', { target: listed.handle, query, from }, { round: refreshedAt, keepsLast: true })
  const { value: preview, error, input } = answer

  const conversation = preview?.conversation ?? listed
  const { name, provider, directory, updatedAt, handle, gone, archived } = conversation
  const isOpen = useIsOpen(conversation)
  const about = [KIND_LABELS[provider], TIME.format(new Date(updatedAt)), archived && 'Archived'].filter(Boolean)
  const onKeyDown = ({ key, target }: KeyboardEvent): void => {
    if (key === 'Escape') leaveHistory(core)
    if (key === 'F2') renameInHistory(conversation, 'preview')
    if (key === 'Enter' && !(target instanceof HTMLButtonElement)) void resume(core, conversation)
  }
  return (
    <aside className="preview" aria-label={`Preview of ${name.text}`} tabIndex={-1} onKeyDown={onKeyDown}>
      <header className="preview-header">
        <div className="preview-name" onDoubleClick={() => renameInHistory(conversation, 'preview')}>
          <KindIcon kind={provider} />
          <bdi className="title">{name.text}</bdi>
          <IconButton
            icon={Pencil}
            size={13}
            label="Rename"
            title="Rename (F2)"
            onClick={() => renameInHistory(conversation, 'preview')}
          />
          <NameEditorSlot surface="preview" placeId={handle} />
        </div>
        {(isOpen || !gone) && (
          <button
            type="button"
            className="button button-primary"
            title="Enter"
            onClick={() => void resume(core, conversation)}
          >
            {isOpen ? 'Go to Pane' : 'Resume'}
          </button>
        )}
        <IconButton icon={X} label="Close Preview" title="Close (Esc)" onClick={() => leaveHistory(core)} />
        <p className="preview-about">
          <span>{about.join(' · ')} ·</span>
          <span className="path" title={directory}>
            <bdi>{withTilde(directory, homeDirectory)}</bdi>
          </span>
        </p>
      </header>
      {error !== undefined && <p className="preview-empty">{error}</p>}
      {gone && (
        <p className="preview-empty">{KIND_LABELS[provider]} no longer has this conversation. Only its name is left.</p>
      )}
      {preview?.total === 0 && !gone && (
        <p className="preview-empty">
          {preview.indexing ? 'Its messages are still being read.' : 'It has no messages.'}
        </p>
      )}
      {preview && !gone && (
        <Messages preview={preview} query={input?.query ?? ''} goTo={(start) => setPage({ query, from: start })} />
      )}
    </aside>
  )
}

interface MessagesProps {
  preview: Preview
  query: string
  goTo: (from: number) => void
}

function Messages({ preview: { conversation, said, from, total, match }, query, goTo }: MessagesProps): ReactElement {
  const scroller = useRef<HTMLDivElement>(null)
  const isGoingOn = useRef(false)
  const turn = (start: number): void => {
    isGoingOn.current = start > from
    goTo(start)
  }
  useLayoutEffect(() => {
    const found = scroller.current?.querySelector('[data-match=true]')
    if (found) (found.querySelector('mark') ?? found).scrollIntoView({ block: 'center' })
    else scroller.current?.scrollTo({ top: isGoingOn.current ? 0 : scroller.current.scrollHeight })
  }, [from, match, query])

  const later = total - from - said.length
  return (
    <div ref={scroller} className="preview-messages" role="log" aria-live="off" aria-label="Messages" tabIndex={0}>
      {from > 0 && (
        <button type="button" className="preview-turn" onClick={() => turn(Math.max(0, from - PREVIEW_MESSAGES))}>
          {from.toLocaleString('en')} earlier
        </button>
      )}
      {said.map(({ by, text }, index) => (
        <div key={from + index} className={`said said-by-${by}`} data-match={from + index === match}>
          <p className="said-by">{by === 'user' ? 'You' : KIND_LABELS[conversation.provider]}</p>
          <div className="said-text" dir="auto">
            <SaidText text={text} query={query} />
          </div>
        </div>
      ))}
      {later > 0 && (
        <button type="button" className="preview-turn" onClick={() => turn(from + said.length)}>
          {later.toLocaleString('en')} later
        </button>
      )}
    </div>
  )
}
