import type { Command } from 'commander'

export interface Printer {
  isJson: () => boolean
  /** As JSON, or as `describe` puts it for people. */
  print: <T>(result: T, describe: (result: T) => string) => void
}

export function printerFor(program: Command): Printer {
  const isJson = (): boolean => program.opts()['json'] === true
  return {
    isJson,
    print(result, describe) {
      const text = isJson() ? JSON.stringify(result) : describe(result)
      if (text !== '') console.log(text)
    },
  }
}
