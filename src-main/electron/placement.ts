import type { Rectangle } from 'electron'

/** A snapped window's invisible border lies a few pixels outside the work area. */
const EDGE_SLACK = 16
/** A window with less than this share of itself in view has lost its display, or the display has shrunk. */
const MIN_SHARE_IN_VIEW = 0.8

function overlap(a: Rectangle, b: Rectangle): number {
  const width = Math.min(a.x + a.width, b.x + b.width) - Math.max(a.x, b.x)
  const height = Math.min(a.y + a.height, b.y + b.height) - Math.max(a.y, b.y)
  return Math.max(width, 0) * Math.max(height, 0)
}

/**
 * Leaves a window that is in view where it is, even across two displays. Any other is moved, and shrunk if need be,
 * into the work area that holds most of it, or else the first.
 */
export function placeOnScreen(bounds: Rectangle, workAreas: Rectangle[]): Rectangle {
  const inView = workAreas.reduce((sum, area) => sum + overlap(bounds, area), 0)
  const titleBar = { ...bounds, height: EDGE_SLACK }
  const canBeDragged = workAreas.some((area) => overlap(titleBar, area) > 0)
  const [area] = workAreas.toSorted((a, b) => overlap(bounds, b) - overlap(bounds, a))
  if (!area || (canBeDragged && inView >= bounds.width * bounds.height * MIN_SHARE_IN_VIEW)) return bounds

  const width = Math.min(bounds.width, area.width)
  const height = Math.min(bounds.height, area.height)
  return {
    x: Math.min(Math.max(bounds.x, area.x), area.x + area.width - width),
    y: Math.min(Math.max(bounds.y, area.y), area.y + area.height - height),
    width,
    height,
  }
}
