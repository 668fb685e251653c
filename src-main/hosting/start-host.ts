import { spawn } from 'node:child_process'
import { closeSync, existsSync, openSync, rmSync } from 'node:fs'
import { join, parse } from 'node:path'
import { withNothingInherited } from '../system/descriptors.ts'
import { writePrivateFile } from '../system/files.ts'
import { homePaths } from '../system/home.ts'
import { withoutAppImage, type Starter } from '../system/platform/installation.ts'
import { firstLine, reachHost, readHostAddress, type HostAddress, type ReachedHost } from './address.ts'

/** A host that has yet to say its address holds nothing, so one that takes this long is given up. */
const START_LIMIT_MS = 20_000

/** A flood makes much short-lived garbage, and by default V8 lets a hundred megabytes of it pile up. */
const YOUNG_HEAP = '--max-semi-space-size=8'

/** Starts a host, and connects to it as its core. The caller holds the data folder's lock, and has found no other. */
export async function startHost(home: string, starter: Starter, copy: string | undefined): Promise<ReachedHost> {
  const paths = homePaths(home)
  const dead = readHostAddress(home)?.socket
  if (dead?.startsWith(paths.run)) rmSync(dead, { force: true })
  const plain = { file: starter.file, args: [YOUNG_HEAP, ...starter.args, home, ...(copy === undefined ? [] : [copy])] }
  const scoped = inOwnScope(plain)
  return scoped ? run(home, scoped).catch(() => run(home, plain)) : run(home, plain)
}

/** A detached process stays in the app's cgroup, which a desktop ends with the app. */
function inOwnScope({ file, args }: Starter): Starter | undefined {
  const { XDG_RUNTIME_DIR: runtime } = process.env
  if (process.platform !== 'linux' || !runtime || !existsSync(join(runtime, 'systemd'))) return undefined
  return { file: 'systemd-run', args: ['--user', '--scope', '--collect', '--quiet', '--', file, ...args] }
}

async function run(home: string, { file, args }: Starter): Promise<ReachedHost> {
  const paths = homePaths(home)
  const { DBUS_SESSION_BUS_ADDRESS: bus } = process.env
  const env = {
    ...withoutAppImage(process.env),
    ELECTRON_RUN_AS_NODE: '1',
    NODE_OPTIONS: undefined,
    DBUS_SESSION_BUS_ADDRESS: bus === 'disabled:' ? undefined : bus,
  }
  const log = openSync(paths.stderr, 'a', 0o600)
  // Its folder is one that no upgrade or unmount needs to remove.
  const options = { cwd: parse(home).root, env, detached: true, windowsHide: true }
  const child = withNothingInherited((rest) => spawn(file, args, { ...options, stdio: ['pipe', 'pipe', log, ...rest] }))
  closeSync(log)
  child.unref()
  const limit = setTimeout(() => child.kill('SIGKILL'), START_LIMIT_MS)
  try {
    const address = await new Promise<Partial<HostAddress> | undefined>((resolve, reject) => {
      child.on('error', reject)
      resolve(child.stdout ? firstLine<HostAddress>(child.stdout) : undefined)
    })
    clearTimeout(limit)
    if (address) writePrivateFile(paths.hostAddress, JSON.stringify(address))
    const reached = address && (await reachHost(home, 'core', START_LIMIT_MS))
    if (!reached) throw new Error(`The host ended as it started. See ${paths.stderr}.`)
    return reached
  } finally {
    clearTimeout(limit)
    child.stdin?.destroy()
    child.stdout?.destroy()
  }
}
