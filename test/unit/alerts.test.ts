import { expect, test } from 'vitest'
import { Alerts, alertText } from '../../src-shared/alerts.ts'
import type { Asking } from '../../src-shared/chat.ts'
import type { Pane } from '../../src-shared/model.ts'

const blocked = (asking?: Partial<Asking>, waitingSince = '2026-01-01') =>
  ({ id: 'p', kind: 'codex', cwd: '/shop', state: 'blocked', waitingSince, asking }) as Pane
const running = (command: string) => blocked({ kind: 'permission', text: `Run it?\nBash: ${command}` })

test('a notification says what is asked in one short line, without what would be written', () => {
  expect(alertText(running('npm test\u202e \x1b[31m<b>'))).toBe('Codex asks: Run it? Bash: npm test <b>')
  expect(alertText(blocked({ kind: 'question', text: 'Which\none?' }))).toBe('Codex asks: Which one?')
  expect(alertText(blocked({ kind: 'permission', text: 'Edit?\nEdit: /shop/.env\n+A=b' }))).toBe(
    'Codex asks: Edit? Edit: .env …',
  )
  expect(alertText(running('word '.repeat(9000)))).toMatch(/^.{140,159}…$/)
  expect(alertText(blocked({ kind: 'question', text: 'Is it 1234?', isSecret: true }))).toBe('Codex needs your answer.')
})

test.for([
  ['API_KEY=hunter2 make', 'API_KEY=…'],
  ['curl -H "Authorization: Basic hunter2" a', 'curl -H "Authorization: …'],
  ['curl -u me:hunter2 a', 'curl -u …'],
  ['gh login --token hunter2', 'gh login --token …'],
  ['mysql -uroot -phunter2', 'mysql -uroot -p…'],
  ['psql postgres://me:hunter2@db', 'psql postgres://…'],
  ['deploy ghp_A1b2C3d4E5f6G7h8I9j0', 'deploy …'],
  ['npm install express-rate-limit-for-redis', 'npm install express-rate-limit-for-redis'],
  ['git push -u origin fix/token', 'git push -u origin fix/token'],
] as const)('a notification of `%s` ends before any secret', ([command, shown]) => {
  expect(alertText(running(command))).toBe(`Codex asks: Run it? Bash: ${shown}`)
})

test('each request has one notification, and one that is read late replaces the first without a sound', () => {
  const [alerts, events] = [new Alerts(), [] as string[]]
  const ask = (id: string) => ({ id, kind: 'question', text: id }) as const
  const steps = [[], [blocked()], [blocked(ask('a'))], [blocked()], [blocked(ask('a'))], [blocked(ask('b'))], []]
  for (const panes of steps) {
    alerts.update(panes, (pane, isUpdate) => {
      events.push(`${isUpdate ? 'quiet' : 'loud'} ${alertText(pane)}`)
      return { close: () => events.push('closed') }
    })
  }
  expect(events).toEqual([
    'loud Codex needs your answer.',
    'closed',
    'quiet Codex asks: a',
    'closed',
    'loud Codex asks: b',
    'closed',
  ])
})
