import { EventEmitter } from 'node:events'
import { expect, onTestFinished, test, vi } from 'vitest'
import { ListeningPorts } from '../../src-main/panes/listening-ports.ts'
import { planEditor } from '../../src-main/system/editor.ts'
import { holdersIn, socketsInLsof, socketsInNetstat } from '../../src-main/system/listeners/tools.ts'
import { processesIn } from '../../src-main/system/process-list.ts'
import { editorCall, usualEditors } from '../../src-main/system/platform/editors.ts'
import { mentionsIn } from '../../src-renderer/terminal/file-mentions.ts'
import { DEFAULT_SETTINGS } from '../../src-shared/settings.ts'

test('a flood costs two looks for ports a second, its holders one search, and rest nothing', async () => {
  vi.useFakeTimers()
  onTestFinished(() => void vi.useRealTimers())
  const sessions = Object.assign(new EventEmitter(), { areAnyRunning: true, opened: [] })
  const source = {
    gapMs: 500,
    sockets: vi.fn(async () => [{ key: 'a', port: 80 }]),
    holdersOf: vi.fn(async () => new Map()),
  }
  const ports = new ListeningPorts(undefined as never, sessions as never, source)
  expect(vi.getTimerCount()).toBe(0)
  for (let ms = 0; ms < 10_000; ms += 5) {
    sessions.emit('activity')
    await vi.advanceTimersByTimeAsync(5)
  }
  expect(source.sockets).toHaveBeenCalledTimes(20)
  await vi.advanceTimersByTimeAsync(31_000)
  expect(source.sockets.mock.calls.length).toBeGreaterThan(25)
  expect(vi.getTimerCount()).toBe(0)
  expect(source.holdersOf).toHaveBeenCalledTimes(1)

  source.sockets.mockClear()
  ports.lookSoon()
  await vi.advanceTimersByTimeAsync(60_000)
  expect(source.sockets).toHaveBeenCalledTimes(1)
})

test('listeners are read from lsof and ps as macOS prints them', () => {
  const sockets = socketsInLsof('p512\nf4\nn*:7000\nf5\nn[::1]:5173\np90\nf21\nn127.0.0.1:3000\n')
  expect(sockets.map(({ pid, port }) => [pid, port])).toEqual([
    [512, 7000],
    [512, 5173],
    [90, 3000],
  ])
  const table = '    1     0  9120 /sbin/launchd\n   80     1  2048 -zsh\n   90    80 412000 /Users/a b/bin/opencode\n'
  expect(holdersIn(processesIn(table), sockets).get('90 3000')).toEqual({ name: 'opencode', lineage: [90, 80] })
})

test('listeners are read from netstat in any language, and a circle of parents ends', () => {
  const rows = [
    '  Proto  Lokale Adresse         Remoteadresse          Status           PID',
    '  TCP    0.0.0.0:8080           0.0.0.0:0              ABHÖREN         428',
    '  TCP    127.0.0.1:8080         127.0.0.1:58296        HERGESTELLT     428',
    '  TCP    [::1]:5173             [::]:0                 IN ASCOLTO      16',
    '  UDP    0.0.0.0:500            *:*                                    4',
  ]
  const sockets = socketsInNetstat(`${rows.join('\r\n')}\r\n`)
  expect(sockets.map(({ pid, port }) => [pid, port])).toEqual([
    [428, 8080],
    [16, 5173],
  ])
  const holders = holdersIn(processesIn('428 16 51200 node.exe\r\n16 428 70000 pwsh.exe\r\n'), sockets)
  expect(holders.get('428 8080')).toEqual({ name: 'node.exe', lineage: [428, 16] })
})

test.each([
  [['/bin/vim'], [], ['+call cursor(3,7)', '/f'], false],
  [['/bin/editor', '/bin/nano'], [], ['+3,7', '/f'], false],
  [['/bin/hx'], [], ['/f:3:7'], false],
  [['/opt/idea.sh'], [], ['--line', '3', '--column', '7', '/f'], true],
  [['/bin/emacs'], [], ['+3:7', '/f'], true],
  [['/bin/emacsclient'], ['-t'], ['-t', '+3:7', '/f'], false],
  [['/bin/mine'], ['-q'], ['-q', '/f'], false],
  [['/bin/mine'], ['{file}@{line}', '{column}'], ['/f@3', '7'], false],
])('the editor %j with %j is told the place in its own way', (paths, own, args, hasWindow) => {
  const place = { file: '/f', line: 3, column: 7 }
  expect(editorCall('linux', { DISPLAY: ':0' }, { paths, args: own }, place)).toEqual({ args, hasWindow })
})

test('an editor with a window is not chosen without a display, and having none is said', () => {
  expect(usualEditors('linux', {})).not.toContain('code')
  expect(usualEditors('linux', { WAYLAND_DISPLAY: 'wayland-0' })[0]).toBe('code')
  const code = { paths: ['C:\\VS Code\\bin\\Code.CMD'], args: [] }
  expect(editorCall('win32', {}, code, { file: 'C:\\f', line: 2 }).args).toEqual(['--goto', 'C:\\f:2:1'])
  expect(() => planEditor(DEFAULT_SETTINGS.editor, { PATH: '' }, { file: '/f' })).toThrow('No editor was found')
})

test.each([
  ['src/a.ts:12:5: error', 'src/a.ts', 12, 5],
  ['    at run (/app/a.js:3:9)', '/app/a.js', 3, 9],
  ['at file:///app/a%20b.mjs:3:9', '/app/a b.mjs', 3, 9],
  ['src/a.ts(4,2): error TS1', 'src/a.ts', 4, 2],
  ['  File "my app/a.py", line 8, in main', 'my app/a.py', 8, undefined],
  ['see `app/(shop)/[id]/page.tsx:7`.', 'app/(shop)/[id]/page.tsx', 7, undefined],
  ['错误：文件.go:2', '文件.go', 2, undefined],
  ['C:\\shop\\a.cs(1,2)', 'C:\\shop\\a.cs', 1, 2],
  ['Makefile:20:all: build', 'Makefile', 20, undefined],
])('%s may mean a place in a file', (text, path, line, column) => {
  expect(mentionsIn(text)).toMatchObject([
    { paths: expect.arrayContaining([expect.objectContaining({ path })]), line, column },
  ])
})

test('a time, a numeric address and line 0 mean no file', () => {
  expect(mentionsIn('[12:30:45] on http://127.0.0.1:3000 a.ts:0')).toEqual([])
})
