/** `10.000` is ten to JSON, and ten thousand to much of the world. */
export function numeralFault(written: string): string | undefined {
  if (!/^[1-9]\d{0,2}(\.000|,\d{3})$/.test(written)) return undefined
  return `must be written without separators: ${written.replace(/\D/, '')}, not ${written}`
}
