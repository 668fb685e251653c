import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { Settings } from '../../src-main/settings.ts'

test('the setting explains its cost, applies at once in either spelling, and a fault keeps the last good value', () => {
  const folder = mkdtempSync(join(tmpdir(), 'callsign-test-'))
  const logged = vi.spyOn(console, 'error').mockReturnValue()
  onTestFinished(() => {
    logged.mockRestore()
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
  expect(logged).toHaveBeenLastCalledWith(expect.stringContaining(path), expect.stringContaining('line 3'))
  expect(new Settings(path).read().naming.generate).toBe(false)
})
