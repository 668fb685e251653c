import fs from 'node:fs'
import { syncBuiltinESMExports } from 'node:module'

/*
 * Preloaded into a core. Its watchers then hear of files that come and go, and of no write. That is how macOS treats a
 * file that its writer keeps open.
 */

const { watch } = fs
fs.watch = ((path: string, options: fs.WatchOptions, listener: fs.WatchListener<any>) =>
  watch(path, options, (event, name) => event === 'rename' && listener(event, name))) as typeof watch
syncBuiltinESMExports()
