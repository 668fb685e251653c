import { existsSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import type { Size } from '../../src-shared/protocol.ts'
import { until, type BenchBox, type Core } from './measure.ts'

export const SIZE: Size = { cols: 120, rows: 40 }
export const LAST_LINE = 'THE-LAST-LINE'

let seed = 1
const random = () => (seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647
export const vocabulary = Array.from({ length: 50_000 }, () => random().toString(36).replace(/[\d.]/g, '').slice(0, 8))

/** Word frequencies fall off as they do in prose. */
export const prose = (words: number) =>
  Array.from({ length: words }, () => vocabulary[Math.floor(vocabulary.length ** random()) - 1]).join(' ')

const LEVELS = ['32mINFO ', '33mWARN ', '1;31mERROR', '34mDEBUG']

/** Lines of 60 to 120 columns, each with a dim time, a coloured level and a source in one of 256 colours. */
export function colouredLog(box: BenchBox, bytes: number) {
  const lines: string[] = []
  for (let length = 0; length < bytes; length += lines.at(-1)!.length + 1) {
    const [level, colour] = [LEVELS[Math.floor(random() * LEVELS.length)], Math.floor(random() * 256)]
    const text = prose(16).slice(0, 15 + random() * 60)
    lines.push(
      `\x1b[2m${new Date(1.8e12 + length).toISOString()}\x1b[0m \x1b[${level}\x1b[0m \x1b[38;5;${colour}m${prose(1).padEnd(12)}\x1b[0m ${text}`,
    )
  }
  return box.write('coloured.log', `${lines.join('\n')}\n`)
}

/**
 * A program that prints a file at each Enter, and then asks where the cursor is. A terminal can answer that only when it
 * has taken in all that came before, so the time is the same measure for each.
 */
export function printer(box: BenchBox, name: string, file: string) {
  const result = join(box.root, `${name}.done`)
  const script = `stty -echo; echo ready; while read -r round; do cat ${file}; echo ${LAST_LINE}-$round; printf '\\e[6n'; read -rsd R; echo $EPOCHREALTIME > ${result}; done`
  return {
    args: ['bash', box.write(`${name}.sh`, script)],
    /** From `go` until the answer. */
    async run(go: () => unknown) {
      rmSync(result, { force: true })
      const began = Date.now()
      await go()
      await until(() => existsSync(result) && readFileSync(result, 'utf8').endsWith('\n'))
      return Number(readFileSync(result, 'utf8')) * 1000 - began
    },
  }
}

/** A pane of the usual size that no view is attached to. */
export async function hiddenPane({ client }: Core, args: string[], name?: string) {
  const { id } = await client.call('spawn', { kind: 'shell', args, name })
  for (const message of [{ type: 'attach', paneId: id }, { type: 'fit', ...SIZE }, { type: 'detach' }]) {
    client.sendText(JSON.stringify({ ...message, stream: 0 }))
  }
  return id
}

export const type = ({ client }: Core, target: string, text: string) => client.call('send', { target, text, raw: true })
export const endlessly = (file: string) => ['sh', '-c', `while :; do cat ${file}; done`]
