import type { Exit } from '../../../src-host/host.ts'

/**
 * An exit is the user's when it follows a key this closely. Its code says little: `exit` and Ctrl+D pass on the last
 * command's, and some shells exit with 0 when the machine shuts down.
 */
const EXIT_AFTER_INPUT_MS = { failing: 2000, clean: 5000 }

/** Whether a person ended their shell, as against a broken rc file, a signal or the machine shutting down. */
export function endedByUser({ code, signalled }: Exit, lastInputAt: number | undefined): boolean {
  if (signalled || lastInputAt === undefined) return false
  return performance.now() - lastInputAt < EXIT_AFTER_INPUT_MS[code === 0 ? 'clean' : 'failing']
}

/** As against one that a person turned down, as at a trust dialog. */
export function failedToStart({ code, signalled }: Exit, hasHadKeys: boolean): boolean {
  return code !== 0 && !signalled && !hasHadKeys
}

export function describeExit({ code, signalled }: Exit): string {
  return signalled ? `was ended by signal ${code - 128}` : `exited with code ${code}`
}

/** Whether a CLI's last words were a complaint about one of these flags. */
export function rejectsFlag(screen: string, flags: string[]): boolean {
  const complaint = /\b(unknown|unexpected|unrecognized|cannot be used)\b/i
  return screen
    .split('\n')
    .some((line) => complaint.test(line) && line.split(/[^\w-]+/).some((word) => flags.includes(word)))
}
