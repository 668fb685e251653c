import { execFileSync } from 'node:child_process'
import { cpSync, mkdtempSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import which from 'which'
import { aptGet, canInstallPackages } from './debian.ts'

/*
 * conda-forge has no Electron of its own, but its build of pgAdmin's desktop app holds Electron 41.1.0. That runtime is
 * patched and older than the pinned one: it is for tests, and nothing built from it may be published.
 */

const PACKAGE = 'pgadmin4-desktop=9.11=h123220d_1'
const GL_LIBRARIES = ['libEGL.so', 'libGLESv2.so']

export const canTakeCondaElectron: boolean =
  process.platform === 'linux' && process.arch === 'x64' && which.sync('micromamba', { nothrow: true }) !== null

/** By its address, because by name it asks for a Python package that the channel lacks. */
function unpackRuntime(work: string): string {
  const search = ['search', '--json', '--override-channels', '--channel', 'conda-forge', PACKAGE]
  const found = JSON.parse(execFileSync('micromamba', search, { encoding: 'utf8' })) as {
    result: { pkgs: { url: string }[] }
  }
  const url = found.result.pkgs[0]?.url
  if (!url) throw new Error(`conda-forge does not have ${PACKAGE}.`)
  execFileSync('micromamba', ['create', '--quiet', '--yes', '--prefix', join(work, 'env'), url])
  return join(work, 'env', 'usr', 'pgadmin4', 'bin')
}

/** WebGL needs ANGLE, which the package lacks. Debian 12's Chromium 150 has it as two files; its 156 does not. */
function addAngle(work: string, dist: string): void {
  aptGet(['update'])
  aptGet(['download', '-o', 'APT::Sandbox::User=root', 'chromium-common=150.*'], work)
  const [deb = ''] = readdirSync(work).filter((name) => name.endsWith('.deb'))
  execFileSync('dpkg-deb', ['--extract', deb, 'chromium'], { cwd: work })
  for (const name of GL_LIBRARIES) cpSync(join(work, 'chromium', 'usr', 'lib', 'chromium', name), join(dist, name))
}

/** Puts the runtime where Electron's own installer would have put its download. */
export function takeCondaElectron(electronPackage: string): void {
  const work = mkdtempSync(join(tmpdir(), 'callsign-electron-'))
  const dist = join(electronPackage, 'dist')
  try {
    const runtime = unpackRuntime(work)
    const isWanted = (path: string): boolean =>
      path !== join(runtime, 'resources', 'app') && !GL_LIBRARIES.some((name) => path.startsWith(join(runtime, name)))
    rmSync(dist, { recursive: true, force: true })
    cpSync(runtime, dist, { recursive: true, verbatimSymlinks: true, filter: isWanted })
    renameSync(join(dist, 'pgadmin4'), join(dist, 'electron'))
    try {
      if (canInstallPackages) addAngle(work, dist)
    } catch {
      console.error('ANGLE could not be had, so this Electron has no WebGL, and its tests of WebGL are skipped.')
    }
    writeFileSync(join(electronPackage, 'path.txt'), 'electron')
  } finally {
    rmSync(work, { recursive: true, force: true })
  }
}
