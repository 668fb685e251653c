/** For a failure that no caller is waiting to hear of. A detached core's stderr is its log file. */
export function logError(doing: string, error: unknown): void {
  console.error(`${new Date().toISOString()} Failed while ${doing}:`, error)
}
