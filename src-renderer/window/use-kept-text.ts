import { useState } from 'react'
import { recall, remember } from './storage.ts'

/** What has been typed in a dialog's field. It outlasts the dialog, and a reload of the page. */
export function useKeptText(key: string): [string | undefined, (text: string) => void] {
  const [kept, setKept] = useState(() => recall('sessionStorage', key))
  const change = (text: string): void => {
    remember('sessionStorage', key, text)
    setKept(text)
  }
  return [typeof kept === 'string' ? kept : undefined, change]
}
