#!/usr/bin/env node
const cli = new URL('../out/node/cli.js', import.meta.url)
try {
  await import(cli.href)
} catch (error) {
  if (error.code !== 'ERR_MODULE_NOT_FOUND') throw error
  console.error('callsign: this checkout has not been built. Run `npm run build` in it.')
  process.exitCode = 1
}
