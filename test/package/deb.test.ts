import { execFileSync } from 'node:child_process'
import { existsSync, globSync, readFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { expect } from 'vitest'
import which from 'which'
import { test } from '../integration/fixtures.ts'
import { canRunPackagedApp, runDist } from '../support/packaged.ts'

/** In the place of fpm, which the builder would download. Its deb has the control file, which dpkg checks, and no more. */
const FPM = `set -e
tree=$(mktemp -d) && mkdir -m 755 "$tree/DEBIAN"
while [ $# -gt 0 ]; do
  case $1 in
    -d) depends="\${depends:+$depends, }$2" ;;
    --name) echo "Package: $2" ;;
    --version | --architecture | --maintainer | --description) echo "\${1#--}: $2" ;;
    --package) deb=$2 ;;
  esac
  shift
done > "$tree/DEBIAN/control"
echo "Depends: $depends" >> "$tree/DEBIAN/control"
dpkg-deb --build "$tree" "$deb"`

const output = (file: string, ...args: string[]) => execFileSync(file, args, { encoding: 'utf8' })
const hasTools = ['dpkg-deb', 'readelf'].every((name) => which.sync(name, { nothrow: true }))

test.skipIf(!canRunPackagedApp || !hasTools)(
  'the deb depends on each library that the app links, and names its releases (needs Electron, dpkg and readelf)',
  async ({ stopped: box }) => {
    const env = {
      CUSTOM_FPM_PATH: box.script('fpm', FPM),
      GITHUB_SERVER_URL: 'https://github.com',
      GITHUB_REPOSITORY: 'acme/callsign',
    }
    const dist = await runDist(box, 'linux', [process.arch], ['--linux', `deb:${process.arch}`], env)
    const [app, deb] = ['linux*-unpacked', '*.deb'].map((pattern) => join(dist, globSync(pattern, { cwd: dist })[0]!))
    const depends = output('dpkg-deb', '--field', deb!, 'Depends').split(/[\s,|]+/)

    const read = (folder: string, pattern: string) =>
      readFileSync(join(folder, globSync(pattern, { cwd: folder })[0]!), 'utf8')
    expect(read(app!, 'resources/app-update.yml').split('\n')).toEqual(
      expect.arrayContaining(['provider: github', 'owner: acme', 'repo: callsign']),
    )
    expect(read(app!, 'resources/package-type')).toBe('deb')
    expect(read(dist, 'latest-linux*.yml')).toContain(`url: ${basename(deb!)}`)

    const binaries = globSync(['callsign-desktop', 'chrome{-sandbox,_crashpad_handler}', '**/*.node'], { cwd: app })
    const linked = output('readelf', '--dynamic', ...binaries.map((file) => join(app!, file)))
    const needed = new Set(linked.match(/(?<=\(NEEDED\).*\[).*(?=\])/g))
    const fromSystem = [...needed].filter((library) => !existsSync(join(app!, library)))
    expect(fromSystem).toEqual(expect.arrayContaining(['libgtk-3.so.0', 'libstdc++.so.6']))

    const owners = output('dpkg-query', '--search', ...fromSystem.map((library) => `*/${library}`)).split('\n')
    const isMet = (library: string) =>
      owners.some((line) => line.endsWith(`/${library}`) && depends.includes(line.split(':')[0]!))
    expect(fromSystem.filter((library) => !isMet(library))).toEqual([])
  },
)
