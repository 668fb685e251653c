/** Opens the details of the pane's header. They hang from the header itself, since a narrow one has no button. */
export function showUsage(paneId: string): void {
  const details = document.querySelector<HTMLElement>(`.pane-header [data-usage-of="${CSS.escape(paneId)}"]`)
  details?.showPopover({ source: details.closest<HTMLElement>('.pane-header') ?? undefined })
}
