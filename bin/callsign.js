#!/usr/bin/env node
import { existsSync } from 'node:fs'

const cli = new URL('../out/node/cli.js', import.meta.url)
if (!existsSync(cli)) {
  console.error('callsign: this checkout has not been built. Run `npm run build` in it.')
  process.exit(1)
}
await import(cli.href)
