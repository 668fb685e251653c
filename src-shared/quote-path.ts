/** As one word for a shell. */
export function quotePath(path: string): string {
  // A backslash stands outside the quotes, because fish reads it as an escape inside them.
  if (path.startsWith('/')) return `'${path.replace(/['\\]/g, "'\\$&'")}'`
  // Double quotes suit both of Windows' shells, but PowerShell expands these inside them.
  return /[$`“”„]/.test(path) ? `'${path.replace(/['‘’‚‛]/g, '$&$&')}'` : `"${path}"`
}
