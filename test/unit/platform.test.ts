import cmdShim from 'cmd-shim'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect } from 'vitest'
import { windowsPtyOf } from '../../src-host/platform.ts'
import { commandFolders, howToExtendPath, isPassingPlace } from '../../src-main/system/platform/command-folders.ts'
import { invocationOf } from '../../src-main/system/platform/commands.ts'
import { installationOf, withoutAppImage } from '../../src-main/system/platform/installation.ts'
import { folderNameFor, isWithinOn, socketPlace } from '../../src-main/system/platform/places.ts'
import { runtimeFilesOf } from '../../src-main/system/platform/runtimes.ts'
import {
  defaultShell,
  defaultShellArgs,
  localeFor,
  setupInvocation,
  variableName,
} from '../../src-main/system/platform/shells.ts'
import { shimsFor } from '../../src-main/system/platform/shims.ts'
import { imageKeyOf } from '../../src-shared/kinds.ts'
import { treeEnding } from '../../src-shared/node/platform.ts'
import { test } from '../integration/fixtures.ts'
import type { Sandbox } from '../support/sandbox.ts'

const POSIX = ['linux', 'darwin'] as const
const raw = String.raw
const env = { SYSTEMROOT: raw`D:\Win` }
const onEach = <T>(choose: (platform: NodeJS.Platform) => T) => [...POSIX, 'win32' as const].map(choose)

describe('starting a program', () => {
  const SHIM = raw`C:\npm\agent.cmd`
  const diskWith = (text: string, ...programs: string[]) => ({
    read: () => text,
    find: (command: string) => programs.find((program) => program.endsWith(command)),
  })

  /** By the code that npm itself uses. */
  async function shimOf(box: Sandbox, target: string, content: string) {
    await cmdShim(box.write(`bin/node_modules/${target}`, content), join(box.bin, 'agent'))
    return readFileSync(join(box.bin, 'agent.cmd'), 'utf8')
  }

  test('only a batch file on Windows needs help', () => {
    for (const platform of POSIX)
      expect(invocationOf(platform, '/a.cmd', ['&'], env, diskWith(''))).toEqual({ file: '/a.cmd', args: ['&'] })
    expect(invocationOf('win32', 'a.exe', ['&'], env, diskWith(''))).toEqual({ file: 'a.exe', args: ['&'] })
  })

  test("npm's shim of a binary is the binary", async ({ stopped: box }) => {
    const disk = diskWith(await shimOf(box, '@a/b/claude.exe', 'MZ'))
    expect(invocationOf('win32', SHIM, ['a\nb'], env, disk)).toEqual({
      file: raw`C:\npm\node_modules\@a\b\claude.exe`,
      args: ['a\nb'],
    })
  })

  test("npm's shim of a script is the Node beside it, or else the one on the PATH", async ({ stopped: box }) => {
    const text = await shimOf(box, 'codex.js', '#!/usr/bin/env node\n')
    const args = [raw`C:\npm\node_modules\codex.js`, '"x"']
    const [beside, onPath] = [raw`C:\npm\node.exe`, raw`C:\nodejs\node.exe`]
    expect(invocationOf('win32', SHIM, ['"x"'], env, diskWith(text, onPath, beside))).toEqual({ file: beside, args })
    expect(invocationOf('win32', SHIM, ['"x"'], env, diskWith(text, onPath))).toEqual({ file: onPath, args })
  })

  test.for(['#!/bin/sh', '#!/usr/bin/env node --flag', '#!/usr/bin/env A=1 node'])(
    "npm's shim for %s does more than that, so it is run as it is",
    async (line, { stopped: box }) => {
      const disk = diskWith(await shimOf(box, 'tool', `${line}\n`), 'node.exe')
      expect(invocationOf('win32', SHIM, [], env, disk).file).toBe(raw`D:\Win\System32\cmd.exe`)
    },
  )

  test('any other batch file gets arguments that cmd.exe cannot act on', () => {
    const disk = diskWith('@set KEY=1\r\n"%~dp0\\real.exe" %*')
    const args = ['--plain', '', 'a b', '" & calc', '%PATH%', 'C:\\x\\', raw`a\"b`, 'k=v,w']
    expect(invocationOf('win32', raw`C:\My Tools\x.BAT`, args, env, disk)).toEqual({
      file: raw`D:\Win\System32\cmd.exe`,
      args: [
        ...'/e:ON /v:OFF /d /c'.split(' '),
        raw`""C:\My Tools\x.BAT" --plain "" "a b" """ & calc" "%%cd:~,%PATH%%cd:~,%" "C:\x\\" "a\\""b" "k=v,w""`,
      ],
      isVerbatim: true,
    })
    expect(() => invocationOf('win32', 'x.cmd', ['a\nb'], env, disk)).toThrow('line break')
  })
})

test('a tree is ended by its group, or by taskkill', () => {
  const taskkill = { file: raw`D:\Win\System32\taskkill.exe`, args: ['/PID', '7', '/T', '/F'] }
  expect(onEach((platform) => treeEnding(platform, 7, env))).toEqual([{ group: -7 }, { group: -7 }, taskkill])
})

test('the socket is a pipe on Windows, and elsewhere leaves a folder whose path has too many bytes', () => {
  expect(socketPlace('win32', raw`C:\run`, 'core.sock', 'abc')).toEqual({
    kind: 'pipe',
    path: raw`\\.\pipe\callsign-abc`,
  })
  for (const platform of POSIX) {
    expect(socketPlace(platform, `/${'e'.repeat(89)}`, 'core.sock', 'abc')).toMatchObject({ kind: 'file' })
    expect(socketPlace(platform, `/${'é'.repeat(45)}`, 'core.sock', 'abc')).toMatchObject({ kind: 'elsewhere' })
  }
})

test('only Windows ignores case and the kind of slash in a path', () => {
  expect(onEach((platform) => isWithinOn(platform, '/Shop/src', '/shop'))).toEqual([false, false, true])
  expect(onEach((platform) => isWithinOn(platform, '/shop-2', '/shop'))).toEqual([false, false, false])
  expect(onEach((platform) => isWithinOn(platform, '/shop', '/'))).toEqual([true, true, true])
  expect(isWithinOn('win32', 'c:/Shop/src', raw`C:\shop`)).toBe(true)
})

test.for([
  ['feat/a|b', 'feat-a-b', 'feat-a-b'],
  ['aux', 'aux', 'aux-'],
  ['COM1.fix', 'COM1.fix', 'COM1-.fix'],
  ['console', 'console', 'console'],
  [`${'x'.repeat(59)}.y`, `${'x'.repeat(59)}.`, `${'x'.repeat(59)}-`],
])('the branch %s gets a folder that the system can have', ([branch, posix, windows]) => {
  expect(onEach((platform) => folderNameFor(platform, branch!))).toEqual([posix, posix, windows])
})

describe('shells', () => {
  const facts = { env, accountShell: () => '/bin/zsh', find: () => undefined }

  test("the default is the user's own, or the newest PowerShell", () => {
    const powershell = raw`D:\Win\System32\WindowsPowerShell\v1.0\powershell.exe`
    expect(onEach((platform) => defaultShell(platform, facts))).toEqual(['/bin/zsh', '/bin/zsh', powershell])
    const chosen = { ...facts, env: { SHELL: '/bin/fish' }, find: (command: string) => command }
    expect(onEach((platform) => defaultShell(platform, chosen))).toEqual(['/bin/fish', '/bin/fish', 'pwsh.exe'])
    expect(onEach(defaultShellArgs)).toEqual([[], ['-l'], ['-NoLogo']])
  })

  test('a set-up command arrives whole', () => {
    const command = `echo "it's"\nnpm ci`
    for (const platform of POSIX) expect(setupInvocation(platform, command, facts).args.at(-1)).toBe(command)
    const script = Buffer.from(setupInvocation('win32', command, facts).args.at(-1)!, 'base64').toString('utf16le')
    expect(script).toContain(`'echo "it''s"\nnpm ci'\n`)
    expect(script).toContain(`\n${command}\nexit $LASTEXITCODE`)
  })

  test("only Windows ignores the case of a variable's name", () => {
    expect(onEach((platform) => variableName(platform, 'Path'))).toEqual(['Path', 'Path', 'PATH'])
  })

  test('a Mac with no locale is given one, and only Windows has ConPTY', () => {
    expect(onEach((platform) => localeFor(platform, {}))).toEqual([{}, { LANG: 'en_US.UTF-8' }, {}])
    expect(localeFor('darwin', { LC_ALL: 'C' })).toEqual({})
    expect(onEach((platform) => windowsPtyOf(platform).windowsPty?.backend)).toEqual([undefined, undefined, 'conpty'])
  })
})

describe('an installed app', () => {
  test.for([
    ['linux', '/opt/Callsign/callsign-desktop', '/opt/Callsign/resources/app'],
    [
      'darwin',
      '/Applications/Callsign.app/Contents/MacOS/Callsign',
      '/Applications/Callsign.app/Contents/Resources/app',
    ],
    ['win32', raw`C:\Programs\callsign\Callsign.exe`, raw`C:\Programs\callsign\resources\app`],
  ] as const)('is known by its layout on %s', ([platform, execPath, packageRoot]) => {
    const inherited = { APPIMAGE: '/terminal.AppImage', APPDIR: '/tmp/.mount_terminal' }
    expect(installationOf(platform, { execPath, packageRoot, env: inherited })).toEqual({ kind: 'app' })
    expect(installationOf(platform, { execPath, packageRoot: '/checkout', env: {} })).toEqual({ kind: 'package' })
  })

  test("an AppImage's folders leave the user's lists", () => {
    const lists = { APPDIR: '/m', PATH: '/m:/m/usr/sbin:/mine:/bin', LD_LIBRARY_PATH: '/m/usr/lib' }
    expect(withoutAppImage({ ...lists, APPIMAGE: '/a' })).toEqual({ PATH: '/mine:/bin' })
    expect(withoutAppImage(lists)).toEqual(lists)
  })

  test("a Windows shim leaves out the user's name, and Git's bash gets one too", () => {
    const app = raw`C:\Users\Jürgen\100%\callsign`
    const starter = { file: raw`${app}\Callsign.exe`, args: [raw`E:\cli.js`] }
    const [script, batch] = shimsFor('win32', raw`C:\Users\Jürgen\.local\bin`, 'callsign', starter)
    expect(script?.text).toContain(`exec 'C:/Users/Jürgen/100%/callsign/Callsign.exe' 'E:\\cli.js' "$@"`)
    expect(batch?.name).toBe('callsign.cmd')
    expect(batch?.text).toContain(raw`"%~dp0..\..\100%%\callsign\Callsign.exe" "E:\cli.js" %*`)
  })

  test('the command goes in a folder on the PATH that is meant for one', () => {
    const PATH = '/home/a/.nvm/bin:/usr/local/bin/:/opt/homebrew/bin:/home/a/bin'
    expect(commandFolders('linux', '/home/a', { PATH })).toEqual({
      onPath: ['/home/a/bin', '/usr/local/bin'],
      fallback: '/home/a/.local/bin',
    })
    expect(commandFolders('darwin', '/Users/a', { PATH }).onPath).toEqual(['/opt/homebrew/bin', '/usr/local/bin'])
    const apps = raw`C:\Users\a\AppData\Local\Microsoft\WindowsApps`
    expect(commandFolders('win32', raw`C:\Users\a`, { PATH: `C:\\x;${apps.toLowerCase()}\\` }).onPath).toEqual([apps])
    expect(onEach((platform) => howToExtendPath(platform, '').includes('export'))).toEqual([true, true, false])
  })

  test('a Mac app on its disk image, or not yet moved, has no lasting place', () => {
    const paths = [
      '/Volumes/Callsign 0.2.0',
      '/private/var/T/AppTranslocation/1/d',
      '/Volumes/Disk/Apps',
      '/Applications',
    ]
    const passing = paths.map((path) => isPassingPlace('darwin', `${path}/Callsign.app/Contents/MacOS/Callsign`))
    expect(passing).toEqual([true, true, false, false])
  })
})

test('an image is pasted with Ctrl+V, except into Claude Code on Windows', () => {
  const keys = (isOnWindows: boolean) =>
    (['claude', 'codex', 'opencode', 'shell'] as const).map((kind) => imageKeyOf(kind, isOnWindows))
  expect(keys(false)).toEqual(['\x16', '\x16', '\x16', undefined])
  expect(keys(true)).toEqual(['\x1bv', '\x16', '\x16', undefined])
})

test('a runtime is copied with what it needs to run as Node, and only if it came with Callsign', () => {
  const copied = (platform: NodeJS.Platform, execPath: string, isElectron: boolean, names: string[]) => {
    const files = runtimeFilesOf(platform, execPath, isElectron)
    return files && [files.from, files.program, ...names.filter((name) => files.needs(name))]
  }
  expect(copied('linux', '/usr/bin/node', false, [])).toBeUndefined()
  expect(copied('linux', '/x/node_modules/node/bin/node', false, ['node', 'npm'])).toEqual([
    '/x/node_modules/node/bin',
    'node',
    'node',
  ])
  expect(
    copied('win32', raw`C:\P\Callsign.exe`, true, [
      'Callsign.exe',
      'ffmpeg.dll',
      'icudtl.dat',
      'resources',
      'Uninstall Callsign.exe',
    ]),
  ).toEqual([raw`C:\P`, 'Callsign.exe', 'Callsign.exe', 'ffmpeg.dll', 'icudtl.dat'])
  expect(
    copied('darwin', '/Applications/Callsign.app/Contents/MacOS/Callsign', true, ['Callsign.app', 'Mail.app']),
  ).toEqual([
    '/Applications',
    'Callsign.app/Contents/Frameworks/Callsign Helper.app/Contents/MacOS/Callsign Helper',
    'Callsign.app',
  ])
})
