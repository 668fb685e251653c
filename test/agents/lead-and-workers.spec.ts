import { expect } from '@playwright/test'
import { Checkout } from '../support/repository.ts'
import { testWith } from './fixtures.ts'
import { claude, codex, install, opencode } from './real-agents.ts'

const test = testWith(claude, { titles: true })

test('a lead briefs two workers in worktrees, takes their answers as they come, and later brings one back by name', async ({
  rig,
  box,
}) => {
  const { model } = rig
  Checkout.init(box)
  for (const worker of [codex, opencode]) install(worker, box, model.url)
  await box.restart()

  const answerAuth = model.hold('audit the login')
  model.on('count the invoices', { command: 'echo 42' })
  const heard: any[] = []
  model.script('split the work', function* () {
    const brief = (kind: string, name: string, prompt: string) => ({
      tool: 'spawn',
      input: { kind, name, prompt, worktree: `feat/${name}` },
    })
    yield brief('codex', 'auth', 'audit the login')
    yield brief('opencode', 'billing', 'count the invoices')
    heard.push(yield { tool: 'wait', input: { target: ['auth', 'billing'] } })
    heard.push(yield { tool: 'send', input: { target: 'billing', text: 'hurry up' } })
    answerAuth({ text: 'The cookie is set twice.' })
    heard.push(yield { tool: 'wait', input: { target: ['auth', 'billing'], state: ['idle'] } })
    const { text } = yield { tool: 'reply', input: { target: 'auth' } }
    yield { tool: 'close', input: { target: 'auth' } }
    return `Auth says: ${text} Billing needs you.`
  })
  const allowed = ['--permission-mode', 'manual', '--allowedTools', 'mcp__callsign']
  const lead = await rig.open('--name', 'Lead', '--', ...allowed)
  await box.json(['send', 'Lead', 'split the work', '--wait', '--timeout', '200'])

  expect((await box.json(['reply', 'Lead'])).text).toBe('Auth says: The cookie is set twice. Billing needs you.')
  expect(heard).toMatchObject([
    { title: 'billing', state: 'blocked', tabId: lead.tabId, startedBy: lead.id, worktree: { branch: 'feat/billing' } },
    { error: { code: 'BLOCKED' } },
    { title: 'auth', state: 'idle', tabId: lead.tabId, worktree: { branch: 'feat/auth' } },
  ])
  const { sessionId, cwd } = heard[2]
  await rig.approve(heard[0])
  expect((await box.json(['reply', 'billing'])).text).toBe('The tool has finished.')

  await box.restart()
  model.script('ask auth again', function* () {
    yield { tool: 'spawn', input: { resume: 'auth' } }
    yield { tool: 'send', input: { target: 'auth', text: 'and the logout', wait: true } }
    return (yield { tool: 'reply', input: { target: 'auth' } }).text
  })
  await box.json(['send', 'Lead', 'ask auth again', '--wait', '--timeout', '200'])
  expect((await box.json(['reply', 'Lead'])).text).toBe('You said: and the logout')
  expect(await box.show('auth')).toMatchObject({ kind: 'codex', sessionId, cwd })
  expect(model.turnsWith('and the logout')).toMatchObject([{ sessionId }])
  expect(model.asked('name')).toEqual([])
})
