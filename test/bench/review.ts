import type { Page } from '@playwright/test'
import { setTimeout as sleep } from 'node:timers/promises'
import { Checkout } from '../support/repository.ts'
import { BenchBox, childrenMark, compared, inTurns, median, ms, timed, type Row } from './measure.ts'
import { openWindow, whenDrawn } from './window.ts'

const [FILES, CHANGED, UNTRACKED, ROUNDS] = [50_000, 1000, 10, 5]
const [FILES_IN_FOLDER, LINES] = [20, 80]
/** Longer than the core keeps what git last said, so that each round begins with nothing. */
const REST_MS = 3000
const CODE = '[role=grid] .line-code'

const padded = (number: number) => String(number).padStart(5, '0')
const showCount = (count: number) => count.toLocaleString('en')

function pathOf(file: number) {
  const folder = Math.floor(file / FILES_IN_FOLDER)
  return `packages/p${padded(Math.floor(folder / 50))}/m${padded(folder)}/f${padded(file)}.ts`
}

/** One that is edited differs in two places. */
function filesOf(numbers: number[], isEdited: boolean) {
  const lineOf = (file: number, line: number) =>
    `export const value${line} = ${isEdited && line % 40 === 5 ? `edited_${padded(file)}` : 'compute'}(${file}, ${line})\n`
  const textOf = (file: number) => Array.from({ length: LINES }, (_, line) => lineOf(file, line)).join('')
  return Object.fromEntries(numbers.map((file) => [pathOf(file), textOf(file)]))
}

/** Half of the change is committed, and each changed file is in a folder of its own. */
async function makeTask(box: BenchBox) {
  const repo = Checkout.init(box)
  repo.git('config', 'gc.auto', '0')
  const all = [...Array(FILES).keys()]
  repo.write(filesOf(all, false))
  repo.git('add', '.')
  repo.git('commit', '--quiet', '-m', 'Files')
  repo.git('gc', '--quiet')
  const task = await repo.worktree('task')
  const tracked = all.filter((file) => file % (FILES / CHANGED) === 0).slice(0, CHANGED - UNTRACKED)
  task.write(filesOf(tracked.slice(0, CHANGED / 2), true))
  // Git reads again each file that is as new as the index.
  await sleep(1100)
  task.git('commit', '--quiet', '-am', 'Half of the work')
  task.write(filesOf([...tracked.slice(CHANGED / 2), ...all.slice(0, UNTRACKED).map((file) => FILES + file)], true))
  return task
}

async function untilAtRest(pid: number) {
  for (let mark = ''; mark !== childrenMark(pid); await sleep(REST_MS)) mark = childrenMark(pid)
}

/** From the key until the tree and the first file's lines have been drawn. */
async function open(page: Page) {
  const drawn = Promise.all([whenDrawn(page, '[role=tree]', 'f00000.ts'), whenDrawn(page, CODE, 'edited_00000')])
  const began = Date.now()
  await page.keyboard.press('Alt+Shift+D')
  return Math.max(...(await drawn)) - began
}

const elementsIn = (page: Page) => page.locator('.changes *').count()

async function mostElementsOnTheWay(page: Page) {
  let most = 0
  for (let step = 1; step <= 50; step++) {
    await page.getByRole('grid').evaluate((grid, share) => (grid.scrollTop = grid.scrollHeight * share), step / 50)
    await sleep(400)
    most = Math.max(most, await elementsIn(page))
  }
  return most
}

export async function review(): Promise<Row[]> {
  await using box = new BenchBox()
  await using window = await openWindow(box)
  const { page, core } = window
  const task = await makeTask(box)
  const shell = await box.spawn('shell', '--cwd', task.path)
  const closePane = async () => {
    for (const { id, shows } of (await box.list()).panes) if (shows) await box.call('close', { target: id })
    await box.call('focus', { target: shell.id, reveal: true })
    await page.getByRole('grid').waitFor({ state: 'detached' })
    await untilAtRest(core.pid)
  }
  await closePane()
  const { files } = await box.call('changes', { cwd: task.path })
  if (files.length !== CHANGED) throw new Error(`${files.length} files are listed, and ${CHANGED} have changed.`)
  await closePane()
  const first = await open(page)
  const times = await inTurns(ROUNDS, {
    pane: () => closePane().then(() => open(page)),
    git: () => closePane().then(() => timed(() => box.exec('git', ['-C', task.path, 'diff', '--merge-base', 'main']))),
  })
  await closePane()
  await open(page)
  await untilAtRest(core.pid)
  const [atFirst, most] = [await elementsIn(page), await mostElementsOnTheWay(page)]

  const gitMs = median(times.git)
  const limit = 2 * gitMs + 200
  const against = (work: string, own: number): Row => ({
    ...compared(work, own, '`git diff`', gitMs),
    target: `≤ 2× + 200 ms (${ms(limit)})`,
    isMet: own <= limit,
  })
  return [
    against('The list and first file of 1,000 changed among 50,000', median(times.pane)),
    against("The same in a window's first Changes pane, which loads its code", first),
    compared('Elements in that pane, the most on the way to its end', most, 'as it opens', atFirst, 2, showCount),
  ]
}
