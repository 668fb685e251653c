// Installs a folder's packages unless the pinned ones are there already. It runs before anything is
// installed, so it is plain JavaScript for Node 20.
import { spawnSync } from 'node:child_process'
import { existsSync, readFileSync } from 'node:fs'
import { join, resolve } from 'node:path'

const folder = resolve(import.meta.dirname, '..', process.argv[2] ?? '.')
const manifestIn = (path) => JSON.parse(readFileSync(join(path, 'package.json'), 'utf8'))

function isInstalled([name, version]) {
  try {
    return manifestIn(join(folder, 'node_modules', name)).version === version
  } catch {
    return false
  }
}

const { dependencies, devDependencies, optionalDependencies } = manifestIn(folder)
// An install ends by running `prepare`, which comes back here.
const isNested = process.env.CALLSIGN_INSTALLING === folder
if (!isNested && !Object.entries({ ...dependencies, ...devDependencies, ...optionalDependencies }).every(isInstalled)) {
  // The agent CLIs have no lock file: each is pinned, and pins its own binary for every platform.
  const install = existsSync(join(folder, 'package-lock.json')) ? ['ci'] : ['install', '--no-package-lock']
  // Under `npm install --global` of a git URL, that flag is inherited, and no development package is there.
  const here = ['--global=false', '--location=project', '--prefix', '.']
  const args = [...install, ...here, '--include=dev', '--include=optional', '--loglevel=error']
  const env = { ...process.env, CALLSIGN_INSTALLING: folder }
  const { status } = spawnSync('npm', args, { cwd: folder, env, stdio: 'inherit', shell: process.platform === 'win32' })
  process.exit(status ?? 1)
}
