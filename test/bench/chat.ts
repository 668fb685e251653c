import type { Page } from '@playwright/test'
import { setTimeout as sleep } from 'node:timers/promises'
import { claude, install } from '../agents/real-agents.ts'
import { write } from '../support/agent-stores.ts'
import { button, composer, say } from '../support/chat-parts.ts'
import { ModelStandIn } from '../support/model/stand-in.ts'
import { BenchBox, compared, FRAME_MS, inTurns, MB, median, ms, percentile, timed, type Row } from './measure.ts'
import { openWindow, whenDrawn } from './window.ts'

const [FEW, MANY, ROUNDS, KEYS] = [50, 5000, 7, 200]
/** Several times as fast as a model writes. */
const WORD_MS = 3
const LOG = '[role=log]'

const replyOf = (turn: number) => `## Step ${turn}

The **session cookie** is set before the redirect, so \`readSession\` finds nothing on the first request.

- Set it with \`SameSite=Lax\`
- Keep the old name for one release

\`\`\`ts
export function setSession(response: Response, id: string): void {
  response.cookie('session', id, { sameSite: 'lax', secure: true, maxAge: ${turn} })
}
\`\`\`
`

function messages(count: number) {
  const said = Array.from({ length: count }, (_, index) => (index % 2 ? replyOf(index) : `Now do step ${index + 1}`))
  return [...said.slice(0, -1), 'THE END']
}

const elementsIn = (page: Page) => page.locator(`${LOG} *`).count()
const showCount = (count: number) => count.toLocaleString('en')

/** Each is a conversation that the core has not opened before, and its agent is a program that stays silent. */
async function saved(): Promise<Row[]> {
  await using box = new BenchBox()
  box.silentAgent('claude')
  const unopened = (count: number) =>
    Array.from({ length: ROUNDS + 1 }, () => write.claude(box, { said: messages(count) }))
  const [few, many] = [unopened(FEW), unopened(MANY)]
  await using window = await openWindow(box)
  const { page } = window
  const { client } = window.core

  let openId: string | undefined
  const open = async (sessionId: string) => {
    if (openId) await client.call('close', { target: openId })
    await page.locator(LOG).waitFor({ state: 'detached' })
    await sleep(500)
    const [began, drawn] = [Date.now(), whenDrawn(page, LOG, 'THE END')]
    openId = (await client.call('spawn', { kind: 'claude', resume: sessionId, chat: true, env: box.env })).id
    return (await drawn) - began
  }
  const first = await open(few.pop()!.sessionId)
  const times = await inTurns(ROUNDS, {
    few: () => open(few.pop()!.sessionId),
    many: () => open(many.pop()!.sessionId),
  })

  await open(many.pop()!.sessionId)
  const atEnd = await elementsIn(page)
  let most = 0
  while (!(await page.locator('[data-place="0"]').count())) {
    await page.locator(LOG).evaluate((log) => (log.scrollTop = 0))
    most = Math.max(most, await elementsIn(page))
  }

  return [
    compared('Open a chat of 5,000 messages', median(times.many), 'one of 50', median(times.few), 1.5),
    { work: "Open a window's first chat, which loads its code", callsign: ms(first) },
    compared('Elements in that chat, the most on the way to its start', most, 'as it opens', atEnd, 3.5, showCount),
  ]
}

/** From each key's arrival until the page has handled it and laid it out. The wait for the display's next frame is left out. */
async function keyTimes(page: Page) {
  const times = await composer(page).evaluateHandle((field) => {
    const taken: number[] = []
    let pressedAt = 0
    field.addEventListener('keydown', ({ timeStamp }) => (pressedAt = timeStamp))
    window.addEventListener('input', () => {
      field.getBoundingClientRect()
      taken.push(performance.now() - pressedAt)
    })
    return taken
  })
  await composer(page).focus()
  await page.keyboard.type('word '.repeat(KEYS / 5), { delay: 47 })
  return times.jsonValue()
}

/** Claude Code runs the command, and keeps its output in a file. */
async function hugeOutput(box: BenchBox, model: ModelStandIn, page: Page): Promise<Row[]> {
  box.write('home/shop/build.log', `${`${'x'.repeat(99)}\n`.repeat((50 * MB) / 100)}LAST LINE`)
  model.on('show the log', { command: 'cat build.log' })
  await say(page, 'show the log')
  await whenDrawn(page, LOG, 'The tool has finished')
  await page.getByRole('button', { name: 'cat build.log' }).click()
  await button(page, 'Read all of it').click()
  await whenDrawn(page, '.whole-text', 'xxx')
  const time = await timed(() =>
    Promise.all([whenDrawn(page, '.whole-text', 'LAST LINE'), page.getByRole('slider').press('End')]),
  )
  await button(page, 'Previous Part').click()
  await page.getByText('LAST LINE').waitFor({ state: 'detached' })
  const characters = await page.locator(LOG).evaluate((log) => log.textContent.length)
  await button(page, 'Hide the rest').click()
  return [
    { work: 'Go to the end of a tool output of 50 MB', callsign: ms(time) },
    { work: 'Characters in the page while it is read', callsign: showCount(characters) },
  ]
}

async function typing(model: ModelStandIn, page: Page): Promise<Row[]> {
  const text = Array.from({ length: 200 }, (_, turn) => replyOf(turn)).join('\n')
  model.on('write', { text, pace: () => sleep(WORD_MS) })
  const atRest = await keyTimes(page)
  await say(page, 'write')
  await whenDrawn(page, `${LOG} [aria-busy=true]`, 'Step 20')
  const times = await keyTimes(page)
  if (!(await page.locator(`${LOG} [aria-busy=true]`).count()))
    throw new Error('The reply ended before the typing did.')
  const [p95, p95AtRest] = [percentile(times, 0.95), percentile(atRest, 0.95)]
  const work = 'A key in the composer while a reply streams'
  return [
    { ...compared(`${work}, p95`, p95, 'at rest', p95AtRest), target: `≤ ${ms(FRAME_MS)}`, isMet: p95 <= FRAME_MS },
    compared(`${work}, median`, median(times), 'at rest', median(atRest)),
  ]
}

async function live(): Promise<Row[]> {
  await using box = new BenchBox()
  const model = await new ModelStandIn().listen()
  install(claude, box, model.url)
  const { sessionId } = write.claude(box, { said: messages(FEW) })
  await using window = await openWindow(box)
  const { page, core } = window
  const { id } = await core.client.call('spawn', {
    kind: 'claude',
    resume: sessionId,
    args: claude.askFirst,
    chat: true,
    env: box.env,
  })
  await box.waitForState(id, 'idle')
  await whenDrawn(page, LOG, 'THE END')
  const rows = [...(await hugeOutput(box, model, page)), ...(await typing(model, page))]
  model.close()
  return rows
}

export async function chat(): Promise<Row[]> {
  return [...(await saved()), ...(await live())]
}
