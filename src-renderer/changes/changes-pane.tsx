import { useLayoutEffect, type ReactElement } from 'react'
import type { Pane } from '../../src-shared/model.ts'
import { useCore, useFromCore } from '../core/handle.ts'
import { onDemand } from '../ui/on-demand.tsx'
import { listingOf } from '../core/changes-listing.ts'

const ChangesBody = onDemand(async () => (await import('./changes-body.tsx')).ChangesBody)

/** It asks for the list at once, so that git works while the rest of the pane's code loads. */
export function ChangesPane({ pane, onShown }: { pane: Pane; onShown: (paneId: string) => void }): ReactElement {
  const { cwd, worktree } = pane
  const listing = listingOf(useCore(), cwd)
  const isConnected = useFromCore((core) => core.connected)
  // Any news of the worktree is a reason to try again after an error.
  useLayoutEffect(() => {
    if (isConnected && !worktree?.gone) listing.show()
    return () => listing.hide()
  }, [listing, isConnected, worktree])
  return <ChangesBody key={cwd} pane={pane} listing={listing} onShown={onShown} />
}
