const compare = (one: string, other: string): number => one.localeCompare(other, 'en', { numeric: true })

/** For semantic versions, where `1.0.0-beta.2` comes before `1.0.0`. */
export function isOlder(version: string, than: string): boolean {
  const [release = '', preview] = version.split(/-(.*)/)
  const [otherRelease = '', otherPreview] = than.split(/-(.*)/)
  if (release !== otherRelease) return compare(release, otherRelease) < 0
  return preview !== undefined && (otherPreview === undefined || compare(preview, otherPreview) < 0)
}
