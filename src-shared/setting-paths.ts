export function isGroup(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

export function settingAt(values: unknown, [key, ...rest]: string[]): unknown {
  if (key === undefined) return values
  return isGroup(values) && Object.hasOwn(values, key) ? settingAt(values[key], rest) : undefined
}

/** Each value under its dotted key. */
export function flatSettings(values: unknown, path: string[] = []): [key: string, value: unknown][] {
  if (!isGroup(values)) return [[path.join('.'), values]]
  return Object.entries(values).flatMap(([key, value]) => flatSettings(value, [...path, key]))
}

/** A copy of `values` with this one put in. */
export function nestedAt(values: unknown, [key, ...rest]: string[], value: unknown): unknown {
  const group = isGroup(values) ? values : {}
  return key === undefined ? value : { ...group, [key]: nestedAt(group[key], rest, value) }
}
