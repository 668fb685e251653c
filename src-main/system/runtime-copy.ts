import { existsSync } from 'node:fs'
import { access, constants, cp, link, mkdir, readdir, rename, rm, writeFile } from 'node:fs/promises'
import { createRequire } from 'node:module'
import { basename, dirname, join } from 'node:path'
import { version } from '../../package.json'
import { BUNDLES } from './bundles.ts'
import { fileSignature, namesIn } from './files.ts'
import { homePaths } from './home.ts'
import { shortHash } from './ids.ts'
import type { Starter } from './platform/installation.ts'
import { runtimeFilesOf } from './platform/runtimes.ts'

/*
 * An upgrade deletes or replaces the installation, and on Windows ends whatever runs from it. So the host, and what a
 * living agent starts, run from a copy of this build in the data folder.
 */

const BUNDLES_IN_COPY = join('out', 'node')
const RUNTIME = runtimeFilesOf(process.platform, process.execPath, process.versions['electron'] !== undefined)
const CLONING = { recursive: true, verbatimSymlinks: true, mode: constants.COPYFILE_FICLONE }

/** Taken as the process starts, since the files may be another build's later. */
export const OWN_COPY: string = `${version}-${shortHash([process.execPath, BUNDLES.host].map(fileSignature).join()).slice(0, 8)}`

function folderOf(home: string): string {
  return join(homePaths(home).runtimes, OWN_COPY)
}

/** How to run a bundle from this build's copy, if there is one. It needs ELECTRON_RUN_AS_NODE. */
export function fromCopy(home: string, bundle: string): Starter | undefined {
  const folder = folderOf(home)
  if (!existsSync(folder)) return undefined
  const file = RUNTIME ? join(folder, 'runtime', RUNTIME.program) : process.execPath
  return { file, args: [join(folder, BUNDLES_IN_COPY, basename(bundle))] }
}

/** For an agent, which may run it after this core has gone. With no copy, no agent outlives the core. */
export function forAgent(home: string, bundle: string): Starter {
  return fromCopy(home, bundle) ?? { file: process.execPath, args: [bundle] }
}

/** It appears whole or not at all. */
export async function makeCopy(home: string): Promise<void> {
  const folder = folderOf(home)
  if (existsSync(folder)) return
  const draft = `${folder}.new`
  await rm(draft, { recursive: true, force: true })
  try {
    await mkdir(draft, { recursive: true, mode: 0o700 })
    await writeFile(join(draft, 'package.json'), JSON.stringify({ type: 'module', version }))
    await cp(dirname(BUNDLES.host), join(draft, BUNDLES_IN_COPY), CLONING)
    await copyPty(join(draft, 'node_modules', 'node-pty'))
    await copyRuntime(join(draft, 'runtime'))
    await rename(draft, folder)
  } finally {
    await rm(draft, { recursive: true, force: true })
  }
}

async function copyPty(to: string): Promise<void> {
  const from = dirname(createRequire(import.meta.url).resolve('node-pty/package.json'))
  const parts = ['package.json', 'lib', 'build/Release', `prebuilds/${process.platform}-${process.arch}`]
  for (const part of parts.filter((path) => existsSync(join(from, path))))
    await cp(join(from, part), join(to, part), { ...CLONING, filter: (path) => !path.endsWith('.pdb') })
}

async function copyRuntime(to: string): Promise<void> {
  if (!RUNTIME) return
  await mkdir(to)
  for (const name of (await readdir(RUNTIME.from)).filter((entry) => RUNTIME.needs(entry))) {
    const [source, target] = [join(RUNTIME.from, name), join(to, name)]
    const copy = (): Promise<void> => cp(source, target, CLONING)
    // Linux lets nobody write to a running program, so a link is as safe, and shares its disk and memory.
    await (process.platform === 'linux' && name === RUNTIME.program ? link(source, target).catch(copy) : copy())
  }
  // The data folder's disk may be mounted so that nothing runs from it.
  await access(join(to, RUNTIME.program), constants.X_OK)
}

export async function removeCopies(home: string, isUnused: (copy: string) => boolean): Promise<void> {
  const { runtimes } = homePaths(home)
  for (const copy of (await namesIn(runtimes)).filter(isUnused).sort().reverse()) {
    // A removal that is cut short must not leave what looks like a whole copy.
    const doomed = join(runtimes, copy.endsWith('.old') ? copy : `${copy}.old`)
    await rename(join(runtimes, copy), doomed)
    await rm(doomed, { recursive: true, force: true })
  }
}
