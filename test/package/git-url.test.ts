import { delimiter, dirname } from 'node:path'
import { pathToFileURL } from 'node:url'
import { test } from '../integration/fixtures.ts'
import { freshClone } from '../support/packaged.ts'
import { installAndUse, OLDEST_NODE } from './install.ts'

const outside = process.env['PATH']!.split(delimiter).filter((entry) => !entry.includes('node_modules'))
const WITH_MACHINE_NPM = [dirname(OLDEST_NODE), ...outside].join(delimiter)

test('installed from a git URL on the oldest Node, it does its main job', async ({ stopped: box }) => {
  const clone = freshClone(box)
  for (const args of [
    ['init'],
    ['add', '.'],
    ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', 'commit', '-m', 'All'],
  ])
    await box.exec('git', ['-C', clone, ...args])
  await installAndUse(box, WITH_MACHINE_NPM, `git+${pathToFileURL(clone).href}`)
})
