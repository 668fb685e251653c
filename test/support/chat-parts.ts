import type { Page } from '@playwright/test'
import { appendFileSync } from 'node:fs'
import { claudeRecords, lastUuidIn, linesOf, type Written } from './agent-stores.ts'

export const composer = (page: Page) => page.getByRole('textbox', { name: 'Message', exact: true })
export const log = (page: Page) => page.getByRole('log', { name: 'Messages' })
export const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true })

export async function say(page: Page, text: string) {
  await composer(page).fill(text)
  await page.keyboard.press('Enter')
}

/** Adds a command and its output to a conversation that Claude Code has saved. */
export function ranInClaude({ path, sessionId }: Written, cwd: string, command: string, output: string) {
  const [call, result] = claudeRecords(sessionId, cwd, ['', ''], Date.now(), lastUuidIn(path))
  const id = `toolu_${call!.uuid}`
  const used = { role: 'assistant', content: [{ type: 'tool_use', id, name: 'Bash', input: { command } }] }
  const gave = { role: 'user', content: [{ type: 'tool_result', tool_use_id: id, content: output }] }
  const records = [
    { ...call, type: 'assistant', message: used, origin: undefined },
    { ...result, type: 'user', message: gave },
  ]
  appendFileSync(path, linesOf(records))
}
