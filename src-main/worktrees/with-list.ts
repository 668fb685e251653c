const LISTED = 40

/** The text of a refusal that names what is in the way, one item to a line. */
export function withList(opening: string, items: string[], closing: string): string {
  const more = items.length > LISTED ? [`and ${items.length - LISTED} more`] : []
  return [opening, ...[...items.slice(0, LISTED), ...more].map((line) => `  ${line}`), closing].join('\n')
}
