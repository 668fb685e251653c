import { launchApp } from './launch.ts'
import { BenchBox, compared, inTurns, median, type Row } from './measure.ts'
import { openDisplay } from './window.ts'
import { colouredLog } from './work.ts'

/** Each is a shell with as much text as is ever saved. */
async function savePanes(box: BenchBox, count: number) {
  const log = colouredLog(box, 400_000)
  const { client } = await box.start()
  for (let index = 0; index < count; index++) {
    const { id: target } = await client.call('spawn', { kind: 'shell', cwd: box.project })
    await client.call('send', { target, text: `cat ${log}; echo SAVED-$((1))` })
    await client.call('wait', { target, text: 'SAVED-1' })
  }
  await box.json(['stop'])
}

export async function start(): Promise<Row[]> {
  await using empty = new BenchBox()
  await using single = new BenchBox()
  await using full = new BenchBox()
  await savePanes(empty, 0)
  await savePanes(single, 1)
  await savePanes(full, 20)
  await using display = await openDisplay()
  const untilUsable = (box: BenchBox, selector: string, text: string) => async () => {
    await using app = await launchApp(box, display, { selector, text })
    return app.msUntilDrawn
  }
  const contenders = {
    none: untilUsable(empty, 'main', 'Claude Code'),
    one: untilUsable(single, '.xterm-rows', 'SAVED-1'),
    saved: untilUsable(full, '.xterm-rows', 'SAVED-1'),
  }
  // The first start makes the runtime's copy and the window's profile.
  await inTurns(1, contenders)
  const times = await inTurns(7, contenders)
  const work = 'Start to a usable window, 20 saved panes'
  return [
    compared(work, median(times.saved), 'with none', median(times.none), 1.15),
    compared(work, median(times.saved), 'with one', median(times.one)),
  ]
}
