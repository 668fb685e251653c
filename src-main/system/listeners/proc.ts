import { readdir, readFile, readlink } from 'node:fs/promises'
import type { Holder, ListeningSocket, SocketSource } from './listener.ts'

/* Linux, by proc(5). No process is started. */

/** A row of /proc/net/tcp in the state LISTEN: its port in hex, its user and its inode. */
const LISTENING_ROW = /^ *\d+: [\dA-F]+:([\dA-F]{4}) \S+ 0A \S+ \S+ \S+ +(\d+) +\d+ (\d+)/gm

interface ProcSocket extends ListeningSocket {
  uid: number
}

/** Any process may end while it is being read. */
const textOf = (path: string): Promise<string> => readFile(path, 'latin1').catch(() => '')

async function sockets(): Promise<ProcSocket[]> {
  // The second is not there on a system with no IPv6.
  const tables = await Promise.all([readFile('/proc/net/tcp', 'latin1'), textOf('/proc/net/tcp6')])
  return [...tables.join('\n').matchAll(LISTENING_ROW)].map(([, port = '', uid, inode]) => ({
    key: `socket:[${inode}]`,
    port: Number.parseInt(port, 16),
    uid: Number(uid),
  }))
}

async function openFilesOf(pid: number): Promise<string[]> {
  const descriptors = await readdir(`/proc/${pid}/fd`).catch(() => [])
  return Promise.all(descriptors.map((descriptor) => readlink(`/proc/${pid}/fd/${descriptor}`).catch(() => '')))
}

async function statOf(pid: number): Promise<{ name: string; parent: number }> {
  // The name is in brackets, and can hold anything.
  const [, name = '', parent = 0] = /^\d+ \((.*)\) \S (\d+) /s.exec(await textOf(`/proc/${pid}/stat`)) ?? []
  return { name, parent: Number(parent) }
}

async function describe(pid: number): Promise<Holder> {
  const { name, parent } = await statOf(pid)
  const lineage = [pid]
  for (let next = parent; next > 1 && !lineage.includes(next); next = (await statOf(next)).parent) lineage.push(next)
  const paneId = /(?:^|\0)CALLSIGN_PANE=([^\0]+)/.exec(await textOf(`/proc/${pid}/environ`))?.[1]
  return { name, lineage, paneId }
}

/** A new socket is most often a new process's, so the search goes from the newest, and stops when all are found. */
async function holdersOf(wanted: ProcSocket[]): Promise<Map<string, Holder>> {
  // Another user's processes cannot be read.
  const missing = new Set(wanted.filter(({ uid }) => uid === process.getuid?.()).map(({ key }) => key))
  const holders = new Map<string, Holder>()
  const pids = missing.size === 0 ? [] : (await readdir('/proc')).map(Number).filter(Number.isInteger)
  for (const pid of pids.sort((one, other) => other - one)) {
    if (missing.size === 0) break
    for (const key of await openFilesOf(pid)) if (missing.delete(key)) holders.set(key, await describe(pid))
  }
  return holders
}

export const PROC: SocketSource<ProcSocket> = { gapMs: 500, sockets, holdersOf }
