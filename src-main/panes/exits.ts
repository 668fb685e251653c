import type { Exit } from '../terminals/pty-process.ts'

/** `exit` and Ctrl+D pass on the last command's code, so a failing exit is the user's when it follows a key this closely. */
const EXIT_AFTER_INPUT_MS = 2000

/** Whether a person ended their shell, as against a broken rc file, a signal or the machine shutting down. */
export function endedByUser({ code, signalled }: Exit, lastInputAt: number | undefined): boolean {
  if (signalled || lastInputAt === undefined) return false
  return code === 0 || performance.now() - lastInputAt < EXIT_AFTER_INPUT_MS
}

/** Whether a CLI's last words were a complaint about one of these flags. */
export function rejectsFlag(screen: string, flags: string[]): boolean {
  const complaint = /\b(unknown|unexpected|unrecognized|cannot be used)\b/i
  return screen
    .split('\n')
    .some((line) => complaint.test(line) && line.split(/[^\w-]+/).some((word) => flags.includes(word)))
}
