import type { LucideIcon } from 'lucide-react'
import type { ComponentProps, ReactElement } from 'react'

interface Props extends ComponentProps<'button'> {
  icon: LucideIcon
  /** Its accessible name, and its tooltip unless `title` is given. */
  label: string
  size?: number
}

export function IconButton({ icon: Icon, label, size = 15, ...button }: Props): ReactElement {
  return (
    <button type="button" className="icon-button" aria-label={label} title={label} {...button}>
      <Icon size={size} aria-hidden />
    </button>
  )
}
