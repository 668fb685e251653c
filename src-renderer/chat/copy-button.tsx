import { Copy } from 'lucide-react'
import type { ReactElement } from 'react'
import { copyAndSay } from '../actions/clipboard.ts'
import { IconButton } from '../ui/icon-button.tsx'

export function CopyButton({ label, text }: { label: string; text: string }): ReactElement {
  return (
    <IconButton
      className="icon-button chat-copy"
      icon={Copy}
      size={13}
      label={label}
      onMouseDown={(event) => event.preventDefault()}
      onClick={() => copyAndSay(text)}
    />
  )
}
