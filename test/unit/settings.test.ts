import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { parseSettings, withSetting } from '../../src-main/settings-file.ts'
import { Settings } from '../../src-main/settings.ts'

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
    ['\uFEFF{ "naming": { "generate": false } } // mine', '', '{ "naming.generate": false, "later": 1 }'].map(after),
  ).toEqual([false, true, false])
  expect(['{ "naming.generate": "yes" }', '{}', '{\n"naming": {\n"generate" false'].map(after)).toEqual([
    false,
    true,
    true,
  ])
  expect(settings.state.problem).toContain('line 3')
  expect(new Settings(path).read().naming.generate).toBe(false)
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
  [COMMENTED.replace('"dark"', '"drak"'), /^theme on line 4: .*"dark"/],
  [COMMENTED.replace('15', '500'), /^font\.size on line 5/],
  [COMMENTED.replace('15,', '15'), /^Comma expected on line 6/],
  ['[]', /^The file on line 1/],
])('a fault is named with its line (%#)', (text, message) => {
  expect(() => parseSettings(text)).toThrow(message)
})
