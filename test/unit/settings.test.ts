import { lstatSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { parseSettings, withSetting } from '../../src-main/settings/settings-file.ts'
import { inspectSettings, Settings } from '../../src-main/settings/settings.ts'

test('the setting explains its cost, applies at once in either spelling, and a fault keeps the last good value', () => {
  const folder = mkdtempSync(join(tmpdir(), 'callsign-test-'))
  onTestFinished(() => {
    settings.close()
    rmSync(folder, { recursive: true })
  })
  const path = join(folder, 'settings.json')
  const settings = new Settings(path)
  const after = (text: string) => {
    writeFileSync(path, text)
    return settings.read().naming.generate
  }
  expect(readFileSync(path, 'utf8')).toContain('your own plan')
  expect(settings.read().naming.generate).toBe(true)
  expect(
    ['\uFEFF{ "naming": { "generate": false } } // mine', '// none', '{ "naming.generate": false, "later": 1 }'].map(
      after,
    ),
  ).toEqual([false, true, false])
  expect(['{ "naming.generate": "yes" }', '{}', '{\n"naming": {\n"generate" false'].map(after)).toEqual([
    false,
    true,
    true,
  ])
  expect(settings.state.problem).toContain('line 3')
})

function settingsFile(text: string) {
  const folder = mkdtempSync(join(tmpdir(), 'callsign-test-'))
  onTestFinished(() => rmSync(folder, { recursive: true }))
  const path = join(folder, 'settings.json')
  writeFileSync(path, text)
  return path
}

function startedWith(path: string) {
  const settings = new Settings(path)
  settings.close()
  return settings
}

test('a start with a fault in the file has the last good settings, or says that there are none', () => {
  const good = '{ "agents.claude.args": ["--permission-mode", "plan"] }'
  const path = settingsFile(good.replace(']', ''))
  expect(startedWith(path).state).toMatchObject({
    values: { agents: {}, naming: { generate: false } },
    problem: expect.stringMatching(/line 1\. .*the defaults are in force\.$/),
  })
  writeFileSync(path, good)
  const { values } = startedWith(path).state
  expect(values.agents['claude']?.args).toEqual(['--permission-mode', 'plan'])
  for (const typo of [good.replace(']', ''), '{ "theme": "drak" }']) {
    writeFileSync(path, typo)
    for (const state of [startedWith(path).state, inspectSettings(path)])
      expect(state).toEqual({ path, values, problem: expect.stringMatching(/last good settings stay in force\.$/) })
  }
})

test('keys that mean nothing are named with their lines, and the rest apply', () => {
  const text = '{\n"theme": "dark", "fnot": { "size": 9 },\n"agents": { "claude": { "arg": [] } },\n"mcp.enable": 1 }'
  expect(startedWith(settingsFile(text)).state).toMatchObject({
    values: { theme: 'dark' },
    problem:
      '"fnot" on line 2, "agents.claude.arg" on line 3, and "mcp.enable" on line 4 are not settings, and have no effect.',
  })
})

test.each([
  ['font.size', 500, 'font.size must be 32 or less.'],
  ['font.size', 'big', 'font.size must be a number.'],
  ['scrollback', 1.5, 'scrollback must be a whole number.'],
  ['shell.args', '-l', 'shell.args must be a list in square brackets.'],
  ['agents.my agent.command', 'x', 'agents.my agent.command can have only letters, digits, "_" and "-" in its name.'],
  ['fnot', 1, 'There is no setting fnot.'],
])('%s = %j is refused in a plain sentence', (key, value, sentence) => {
  const path = settingsFile('{}')
  expect(() => startedWith(path).set(key.split('.'), value)).toThrow(`${sentence} Nothing changed.`)
  expect(readFileSync(path, 'utf8')).toBe('{}')
})

const COMMENTED = `// top
{
  // about the theme
  "theme": "dark", // why dark
  /* dotted */ "font.size": 15,
  "later": { "unknown": true },
  "naming": {
    "generate": false // mine
  }
}
`

test('a save keeps every comment, the spelling of its key, and what this version does not know', () => {
  const changes: [string, unknown][] = [
    ['theme', undefined],
    ['font.size', 16],
    ['font.family', 'Iosevka'],
    ['naming.generate', undefined],
    ['keys.find', ['F3']],
  ]
  const text = changes.reduce((before, [key, value]) => withSetting(before, key.split('.'), value), COMMENTED)
  for (const kept of [
    '// top',
    '// about the theme',
    '// why dark',
    '/* dotted */',
    '"font.size": 16',
    '"unknown"',
    '// mine',
  ])
    expect(text).toContain(kept)
  expect(parseSettings(text)).toMatchObject({
    theme: 'system',
    font: { size: 16, family: 'Iosevka' },
    naming: { generate: true },
    keys: { find: ['F3'] },
  })
  expect(parseSettings(withSetting('// only a comment\n', ['theme'], 'light')).theme).toBe('light')
})

test.each([
  [COMMENTED.replace('"dark"', '"drak"'), /^theme on line 4 must be one of .*"dark"/],
  ['{ "scrollback": 10.000 }', /^scrollback on line 1 .*10000, not 10\.000/],
  [COMMENTED.replace('15', '500'), /^font\.size on line 5/],
  [COMMENTED.replace('15,', '15'), /^Comma expected on line 6/],
  [COMMENTED.replace('"later"', '"naming"'), /^"naming" comes a second time on line 7/],
  ['{\n\n"agents.my agent.command": "x" }', /on line 3/],
  ['[]', /^The file on line 1/],
])('a fault is named with its line (%#)', (text, message) => {
  expect(() => parseSettings(text)).toThrow(message)
})

test('comments inside a value outlive it, and a reset takes out every spelling', () => {
  const listed = '{ "shell": { "args": [\n"-l", // login\n/* "-x" */ "http://x"\n] } }'
  for (const value of [['-i'], undefined]) {
    const text = withSetting(listed, ['shell', 'args'], value)
    expect([parseSettings(text).shell.args, text.match(/\/\/ login|\/\* "-x" \*\//g)?.length]).toEqual([value ?? [], 2])
  }
  const twice =
    '{ "font": { "size": 20 /* a */ }, "theme": "dark" /* b */, "font.size": 15, "agents.aider.command": "aider" }'
  const reset = withSetting(withSetting(twice, ['font', 'size'], undefined), ['agents', 'aider'], undefined)
  const { font, theme, agents } = parseSettings(reset)
  expect([font.size, theme, agents]).toEqual([13, 'dark', {}])
})

test('a link to a missing file is a fault, spends nothing, and is not replaced', () => {
  const folder = mkdtempSync(join(tmpdir(), 'callsign-test-'))
  const path = join(folder, 'settings.json')
  symlinkSync(join(folder, 'dotfiles/settings.json'), path)
  const settings = new Settings(path)
  expect(() => settings.set(['theme'], 'dark')).toThrow('a link')
  expect([settings.read().naming.generate, lstatSync(path).isSymbolicLink()]).toEqual([false, true])
  settings.close()
  rmSync(folder, { recursive: true })
})
