import {
  ChevronDown,
  ChevronRight,
  Square,
  SquareArrowOutUpRight,
  SquareCheck,
  Undo2,
  UnfoldVertical,
} from 'lucide-react'
import type { ReactElement } from 'react'
import { madeVisible } from '../chat/visible.ts'
import { IconButton } from '../ui/icon-button.tsx'
import { discard, edit, setFolded, toggleViewed, toggleWholeFile } from './file-actions.ts'
import { FileCounts, StatusLetter } from './file-marks.tsx'
import { attempt, keyLabel } from './keys.ts'
import { useReading } from './reading.ts'
import type { RowOf } from './rows.ts'
import { folderOf } from './tree.ts'

const ACTIONS = [
  ['wholeFile', 'Show Whole File', UnfoldVertical, toggleWholeFile],
  ['edit', 'Open in Editor', SquareArrowOutUpRight, edit],
  ['discard', 'Discard Changes', Undo2, discard],
] as const

function Path({ path, from }: { path: string; from?: string }): ReactElement {
  const folder = folderOf(path)
  const lead = from === undefined ? folder : `${from} → ${folder}`
  return (
    <span className="path file-path" title={madeVisible(lead + path.slice(folder.length))}>
      <bdi dir="ltr">
        {madeVisible(lead)}
        <b>{madeVisible(path.slice(folder.length))}</b>
      </bdi>
    </span>
  )
}

export function FileHeading({ row: { path, file, isFolded } }: { row: RowOf<'file'> }): ReactElement {
  const reading = useReading()
  if (!file) {
    return (
      <div className="file-heading" role="rowheader" data-unchanged>
        <Path path={path} />
        <span className="file-counts">not in the diff</span>
      </div>
    )
  }
  const Box = file.viewed ? SquareCheck : Square
  const isOneSided = ['added', 'untracked', 'deleted'].includes(file.status)
  const applies = { wholeFile: !isOneSided && !file.binary, edit: file.status !== 'deleted', discard: true }
  return (
    <div className="file-heading" role="rowheader">
      <button
        type="button"
        className="file-fold"
        tabIndex={-1}
        aria-expanded={!isFolded}
        onClick={() => setFolded(reading, file, !isFolded)}
      >
        {isFolded ? <ChevronRight size={14} aria-hidden /> : <ChevronDown size={14} aria-hidden />}
        <StatusLetter file={file} />
        <Path path={path} from={file.from} />
        <FileCounts file={file} />
      </button>
      {ACTIONS.filter(([id]) => applies[id]).map(([id, label, icon, run]) => (
        <IconButton
          key={id}
          icon={icon}
          size={14}
          label={label}
          title={`${label} (${keyLabel(id)})`}
          tabIndex={-1}
          // The second half of a double click would land on the next file's button.
          onClick={({ detail }) => detail < 2 && attempt(() => run(reading, file))}
        />
      ))}
      <button
        type="button"
        className="file-viewed"
        role="checkbox"
        aria-checked={file.viewed === true}
        aria-label="Viewed"
        title={`Viewed (${keyLabel('viewed')})`}
        tabIndex={-1}
        onClick={() => attempt(() => toggleViewed(reading, file))}
      >
        <Box size={14} aria-hidden />
        <span>Viewed</span>
      </button>
    </div>
  )
}
