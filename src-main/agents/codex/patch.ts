import { resolve } from 'node:path'
import type { FileDiff } from '../../../src-shared/chat.ts'

const FILE_HEADER = /^\s*\*\*\* (Add|Update|Delete) File: (.+)$/
const CHANGES: Partial<Record<string, FileDiff['change']>> = { Add: 'added', Delete: 'deleted' }

/** The input of its tool `apply_patch`, which has no line numbers. `paths` are all that it writes or deletes. */
export function readPatch(patch: string, cwd: string): { diffs: FileDiff[]; paths: string[] } {
  const diffs: FileDiff[] = []
  const paths: string[] = []
  for (const line of patch.trim().split(/\r?\n/)) {
    const [, verb = '', name] = FILE_HEADER.exec(line) ?? []
    const movedTo = /^\*\*\* Move to: (.+)$/.exec(line)?.[1]
    const path = resolve(cwd, (name ?? movedTo ?? '').trim())
    const last = diffs.at(-1)
    if (name ?? movedTo) paths.push(path)
    if (name) diffs.push({ path, change: CHANGES[verb] ?? 'changed', patch: '@@' })
    else if (last && movedTo) last.path += ` → ${path}`
    else if (last && line.startsWith('@@')) last.patch += last.patch === '@@' ? '' : '\n@@'
    else if (last && !line.startsWith('***')) last.patch += `\n${line}`
  }
  return { diffs, paths }
}
