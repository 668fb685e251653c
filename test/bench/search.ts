import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import { writeConversations } from './conversations.ts'
import { BenchBox, compared, inTurns, median, ms, timed, type Row } from './measure.ts'
import { vocabulary } from './work.ts'

const CONVERSATIONS = 30_000

export async function search(): Promise<Row[]> {
  await using box = new BenchBox()
  writeConversations(box, CONVERSATIONS, { messages: 8, words: 40, toolBytes: 60_000 })
  const { client } = await box.start()
  const long = (from: number) => vocabulary.slice(from).find((word) => word.length >= 6)!
  const queries: Record<string, [query: string, target: number]> = {
    'a rare word': [long(20_000), 0.1],
    'a common word': [long(200), 0.05],
    'two words': [`${long(200)} ${long(2000)}`, 0.1],
    'the commonest word': [vocabulary[0]!, 0.1],
  }
  const stores = ['.claude', '.codex'].map((store) => join(box.home, store))
  const first = await timed(() => client.call('history', { query: long(30_000) }))
  const rows: Row[] = [
    { work: "Search of 30,000 conversations, a core's first, which loads the names", callsign: ms(first) },
  ]
  for (const [what, [query, target]] of Object.entries(queries)) {
    // Of two words ripgrep is asked for one, and it only lists the files, so it does less than Callsign.
    const flags = ['--files-with-matches', '--ignore-case', '--fixed-strings', '--no-ignore', query.split(' ').at(-1)!]
    const times = await inTurns(7, {
      callsign: () => timed(() => client.call('history', { query })),
      ripgrep: () => timed(() => execFileSync('rg', [...flags, ...stores], { maxBuffer: Infinity })),
    })
    const { total } = await client.call('history', { query })
    rows.push(
      compared(
        `Search of 30,000 conversations, ${what} (in ${total})`,
        median(times.callsign),
        'ripgrep',
        median(times.ripgrep),
        target,
      ),
    )
  }
  return rows
}
