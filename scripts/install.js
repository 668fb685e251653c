// Installs a folder's packages unless the pinned ones are there already. It runs before anything is
// installed, so it is plain JavaScript for Node 20.
import { spawnSync } from 'node:child_process'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'

const folder = resolve(import.meta.dirname, '..', process.argv[2] ?? '.')
const lockFile = join(folder, 'package-lock.json')
const manifestIn = (path) => JSON.parse(readFileSync(join(path, 'package.json'), 'utf8'))

function isInstalled([name, version]) {
  try {
    return manifestIn(join(folder, 'node_modules', name)).version === version
  } catch {
    return false
  }
}

// better-sqlite3 brings its binaries, and says with `gypfile: false` that it needs no build. npm leaves that out of each
// lock file that it writes, and then runs node-gyp, which needs Python and make. `allowScripts` needs npm 11.16.
function restoreGypfile() {
  const lock = JSON.parse(readFileSync(lockFile, 'utf8'))
  const sqlite = lock.packages['node_modules/better-sqlite3']
  if (!sqlite || sqlite.gypfile === false) return
  sqlite.gypfile = false
  writeFileSync(lockFile, `${JSON.stringify(lock, null, 2)}\n`)
}

if (existsSync(lockFile)) restoreGypfile()

const { dependencies, devDependencies, optionalDependencies } = manifestIn(folder)
// An install ends by running `prepare`, which comes back here.
const isNested = process.env.CALLSIGN_INSTALLING === folder
if (!isNested && !Object.entries({ ...dependencies, ...devDependencies, ...optionalDependencies }).every(isInstalled)) {
  // The agent CLIs have no lock file: each is pinned, and pins its own binary for every platform.
  const install = existsSync(lockFile) ? ['ci'] : ['install', '--no-package-lock']
  // Under `npm install --global` of a git URL, that flag is inherited, and no development package is there.
  const here = ['--global=false', '--location=project', '--prefix', '.']
  const args = [...install, ...here, '--include=dev', '--include=optional', '--loglevel=error']
  const env = { ...process.env, CALLSIGN_INSTALLING: folder }
  const { status } = spawnSync('npm', args, { cwd: folder, env, stdio: 'inherit', shell: process.platform === 'win32' })
  process.exit(status ?? 1)
}
