import { registerHooks } from 'node:module'
import { pathToFileURL } from 'node:url'
import { becomeReady } from './electron.ts'

/* Runs an app's main bundle with the stand-in as its `electron` module. */

const url = import.meta.resolve('./electron.ts')
registerHooks({
  resolve: (specifier, context, next) =>
    specifier === 'electron' ? { url, shortCircuit: true } : next(specifier, context),
})

// As in Electron, an app that waits for `ready` at its top level waits for ever.
await import(pathToFileURL(process.argv[2] ?? '').href)
setImmediate(becomeReady)
