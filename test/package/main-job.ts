import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { connectMcp } from '../support/mcp.ts'
import type { Sandbox } from '../support/sandbox.ts'

/** Uses every bundle but the agents' own: a PTY, SQLite, both threads, the page, the pane's command, MCP and doctor. */
export async function doMainJob(box: Sandbox) {
  expect((await box.json(['doctor'])).git.version).toMatch(/^2\./)
  const { url } = await box.serve()
  const page = await (await fetch(url)).text()
  const script = /src="(.*?\.js)"/.exec(page)![1]!
  expect((await fetch(new URL(script, url))).status).toBe(200)

  const pane = await box.json(['spawn', 'shell', '--name', 'First'])
  await box.json(['send', 'First', 'callsign rename . "Second 名前"; echo "answer $((6 * 7))"'])
  await box.waitForText(pane.id, '^answer 42$')
  expect(await box.show('Second 名前')).toMatchObject({ id: pane.id })
  expect((await box.run(['list'])).stdout).toContain('Second 名前')
  expect(await box.history()).toMatchObject({ total: 0 })

  await box.json(['stop'])
  await box.serve()
  await using mcp = await connectMcp(box)
  expect((await mcp.use('list')).panes).toMatchObject([{ title: 'Second 名前' }])
  expect(box.log()).toBe('')
  expect(existsSync(join(box.root, 'node-was-run'))).toBe(false)
}
