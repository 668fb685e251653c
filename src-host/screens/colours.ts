import { channelsOf } from '../../src-shared/palettes.ts'

const CUBE_LEVELS = [0, 95, 135, 175, 215, 255]

export function toXColour(hex: string): string {
  const channels = channelsOf(hex).map((channel) => channel.repeat(2))
  return `rgb:${channels.join('/')}`
}

/** One of the 256: the palette's sixteen, a cube of 216, then 24 greys. */
export function indexedColour(ansi: string[], index: number): string | undefined {
  if (index < 16 || index > 255) return ansi[index]
  const levels = [36, 6, 1].map((step) =>
    index < 232 ? (CUBE_LEVELS[Math.floor((index - 16) / step) % 6] ?? 0) : 8 + (index - 232) * 10,
  )
  return `#${levels.map((level) => level.toString(16).padStart(2, '0')).join('')}`
}
