import { UnfoldVertical } from 'lucide-react'
import { useState, type ReactElement } from 'react'
import { countOf } from '../../src-shared/count-of.ts'
import { madeVisible } from '../chat/visible.ts'
import { openGap, takeOffer } from './file-actions.ts'
import { attempt } from './keys.ts'
import { useReading } from './reading.ts'
import type { RowOf } from './rows.ts'

export function Gap({ row }: { row: RowOf<'gap'> }): ReactElement {
  const reading = useReading()
  const [first, last] = row.hidden
  return (
    <div role="gridcell">
      <button
        type="button"
        className="diff-gap"
        title="Show more (Enter)"
        tabIndex={-1}
        onClick={() => attempt(() => openGap(reading, row))}
      >
        <UnfoldVertical size={13} aria-hidden />
        {last === Infinity ? 'More lines' : countOf(last - first + 1, 'unchanged line')}
      </button>
    </div>
  )
}

export function Note({ row }: { row: RowOf<'note'> }): ReactElement {
  const reading = useReading()
  return (
    <div className="diff-note" role="gridcell">
      <span>{madeVisible(row.text)}</span>
      {row.offer && (
        <button type="button" className="button" tabIndex={-1} onClick={() => attempt(() => takeOffer(reading, row))}>
          {row.offer}
        </button>
      )}
    </div>
  )
}

function Picture({ source, label }: { source: string; label: string }): ReactElement {
  const [about, setAbout] = useState('')
  return (
    <figure>
      <img
        src={source}
        alt={label}
        onLoad={({ currentTarget: image }) => setAbout(`, ${image.naturalWidth} × ${image.naturalHeight}`)}
        onError={() => setAbout(', which cannot be drawn')}
      />
      <figcaption>{label + about}</figcaption>
    </figure>
  )
}

export function Images({ row: { images } }: { row: RowOf<'images'> }): ReactElement {
  return (
    <div className="diff-images" role="gridcell">
      {images.old && <Picture source={images.old} label="Before" />}
      {images.new && <Picture source={images.new} label="After" />}
    </div>
  )
}
