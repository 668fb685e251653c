import { useRef, useState, type ReactElement } from 'react'
import { lastSegment } from '../../src-shared/automatic-names.ts'
import type { ImportReport } from '../../src-shared/contract/operations.ts'
import { withTilde } from '../../src-shared/paths.ts'
import { useCore, useHomeDirectory } from '../core/handle.ts'
import { useAttempt } from '../ui/use-attempt.ts'
import { Modal } from '../ui/modal.tsx'
import { Problem } from '../ui/problem.tsx'
import './names-file.css'
import { exportNames, sourcesOf, type NamesFormat, type NamesSources } from './names-file.ts'

/** A file of the wrong kind can have a fault in each of 300,000 rows. */
const MOST_ROWS = 200

export function NamesFileDialog({ onClose }: { onClose: () => void }): ReactElement {
  const core = useCore()
  const picker = useRef<HTMLInputElement>(null)
  const chooser = useRef<HTMLButtonElement>(null)
  const { isBusy, failure, run } = useAttempt()
  const [last, setLast] = useState<{ sources: NamesSources; report: ImportReport; wasForced: boolean }>()
  const take = (read: () => Promise<NamesSources> | NamesSources, force: boolean): void =>
    run(async () => {
      chooser.current?.focus()
      setLast(undefined)
      const sources = await read()
      setLast({ sources, report: await core.call('import', { ...sources, force }), wasForced: force })
    })
  const onPicked = ({ target }: { target: HTMLInputElement }): void => {
    const files = [...(target.files ?? [])]
    // Or choosing the same file again, once it is mended, would be no change.
    target.value = ''
    if (files.length > 0) take(() => sourcesOf(files), false)
  }
  const exportButton = (format: NamesFormat): ReactElement => (
    <button
      type="button"
      className="button"
      aria-disabled={isBusy}
      onClick={() => run(() => exportNames(core, format))}
    >
      Export {format.toUpperCase()}
    </button>
  )
  return (
    <Modal title="Import or Export Names" onClose={onClose}>
      <p className="modal-text">
        Export every conversation’s name, to keep or to edit in a spreadsheet. Import takes those files, and Freshell’s.
        It replaces no name that you chose here, unless you say so.
      </p>
      <div className="names-file-buttons">
        <button
          ref={chooser}
          type="button"
          className="button button-primary"
          aria-disabled={isBusy}
          onClick={() => isBusy || picker.current?.click()}
        >
          Import…
        </button>
        {exportButton('csv')}
        {exportButton('json')}
      </div>
      <input ref={picker} type="file" multiple hidden onChange={onPicked} />
      <Problem text={failure?.message} />
      <div role="status">{last && <Report report={last.report} />}</div>
      {last && !last.wasForced && (last.report.differing?.length ?? 0) > 0 && (
        <div className="names-file-buttons">
          <button type="button" className="button" onClick={() => take(() => last.sources, true)}>
            Use the File’s Names Instead
          </button>
        </div>
      )}
    </Modal>
  )
}

function Report({ report }: { report: ImportReport }): ReactElement {
  const { taken, kept, unreadable, problems, differing = [], backups } = report
  const homeDirectory = useHomeDirectory()
  const losses = differing.map((row) => ({
    ...row,
    problem: `Kept “${row.kept}”, not “${row.offered}”. ${row.reason}`,
  }))
  const rows = [...problems.slice(0, MOST_ROWS), ...losses.slice(0, MOST_ROWS)]
  const more = problems.length + losses.length - rows.length
  return (
    <div className="names-report">
      <p>
        {taken} taken, {kept} kept as they were, {unreadable} unreadable.
      </p>
      {rows.length > 0 && (
        <ul className="inset" tabIndex={0} aria-label="Rows that were not taken">
          {rows.map(({ file = '', where, problem }, place) => (
            <li key={place}>
              <span>{backups.length > 1 ? `${lastSegment(file)}, ${where}` : where}</span> {problem}
            </li>
          ))}
          {more > 0 && <li>And {more.toLocaleString('en')} more.</li>}
        </ul>
      )}
      <p className="names-backup">Backup: {backups.map((path) => withTilde(path, homeDirectory)).join(', ')}</p>
    </div>
  )
}
