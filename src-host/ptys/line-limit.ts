import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import { CallsignError } from '../../src-shared/errors.ts'
import { lineEditingOn } from '../platform.ts'

const STTY_LIMIT_MS = 5000

/**
 * While a program leaves the editing of lines to its terminal, as `cat` does, the kernel drops the end of a long one and
 * tells nobody. Text with such a line is refused. Node cannot read a terminal's modes, so `stty` is asked.
 */
export async function requireLinesFit(device: string, text: string): Promise<void> {
  const editing = lineEditingOn(process.platform, device)
  const longest = text.split(/[\r\n]/).reduce((most, line) => Math.max(most, Buffer.byteLength(line)), 0)
  if (!editing || longest <= editing.maxLineBytes) return
  const { stdout } = await promisify(execFile)('stty', editing.sttyArgs, { timeout: STTY_LIMIT_MS })
  if (/\s-icanon\b/.test(stdout)) return
  const message = `The pane's program reads whole lines from its terminal, which keeps ${editing.maxLineBytes} bytes of each, and this text has a line of ${longest}. Nothing was sent. Break the line, or pass the text in a file.`
  throw new CallsignError('TOO_LARGE', message)
}
