import type { Repository } from './repository.ts'

export interface WorktreeRecord extends Repository {
  path: string
  role: 'main' | 'bare' | 'linked'
  /** The last that it was seen on. */
  branch?: string
  detached: boolean
  state: 'present' | 'gone'
  /** Its folder has been seen, so `device` is known. */
  isSeen?: boolean
  /** Its disk, when that is not the repository's and so can be unmounted by itself. */
  device?: number
  /** The ignored files that Callsign copied into it, with their ctime then. One that has not changed is not work. */
  copied?: Record<string, number>
  /** The ignored files that its removal deleted as mere copies, and the links with their targets. They come back with it. */
  dropped?: Record<string, string | null>
  /** The checkout that it was made from. */
  source?: string
  /** The set-up command that the user gave in place of the repository's. */
  setup?: string
  /** It has been made, and no pane has been given its set-up yet. */
  awaitsSetup?: true
  /** It has gone, and is no longer listed. The record stays, since its conversations still belong to the repository. */
  isForgotten?: true
}
