/** A path as people read it, with their home folder as `~`. */
export function withTilde(path: string, homeDirectory: string): string {
  const rest = path.slice(homeDirectory.length)
  const isInside = homeDirectory.length > 1 && path.startsWith(homeDirectory) && /^([\\/]|$)/.test(rest)
  return isInside ? `~${rest}` : path
}
