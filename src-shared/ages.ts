const UNITS: [suffix: string, minutes: number][] = [
  ['y', 365 * 24 * 60],
  ['mo', 30 * 24 * 60],
  ['d', 24 * 60],
  ['h', 60],
  ['m', 1],
]

/** How long ago, in a few characters: `now`, `5m`, `3d`. */
export function ageOf(isoTime: string, now: number): string {
  const minutes = (now - Date.parse(isoTime)) / 60_000
  const [suffix, length] = UNITS.find(([, least]) => minutes >= least) ?? []
  return length === undefined ? 'now' : `${Math.floor(minutes / length)}${suffix}`
}
