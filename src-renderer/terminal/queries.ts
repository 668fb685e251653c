import type { IFunctionIdentifier, Terminal } from '@xterm/xterm'

/** Device attributes, status and cursor reports, mode requests and the version. */
const CSI_QUERIES: IFunctionIdentifier[] = [
  { final: 'c' },
  { prefix: '>', final: 'c' },
  { final: 'n' },
  { prefix: '?', final: 'n' },
  { intermediates: '$', final: 'p' },
  { prefix: '?', intermediates: '$', final: 'p' },
  { prefix: '>', final: 'q' },
]

/** Palette, foreground, background and cursor. */
const OSC_COLOURS = [4, 10, 11, 12]

/** The core answers a program's queries. A second answer, from each open window, would reach it as typing. */
export function ignoreQueries({ parser }: Terminal): void {
  for (const query of CSI_QUERIES) parser.registerCsiHandler(query, () => true)
  for (const code of OSC_COLOURS) parser.registerOscHandler(code, (body) => body.includes('?'))
  parser.registerDcsHandler({ intermediates: '$', final: 'q' }, () => true)
}
