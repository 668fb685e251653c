import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { FolderWatch } from '../../src-main/system/folder-watch.ts'

test('a change just before a folder is watched anew is still reported', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'callsign-watch-'))
  const heard: string[] = []
  const watch = new FolderWatch((path) => heard.push(path))
  onTestFinished(() => {
    watch.close()
    rmSync(folder, { recursive: true })
  })
  watch.add(folder)
  writeFileSync(join(folder, 'new'), '')
  watch.add(folder)
  await expect.poll(() => heard).toContain(join(folder, 'new'))
})
