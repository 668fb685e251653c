import { join } from 'node:path'
import { z } from 'zod'
import type { Choice } from '../../../../src-shared/chat.ts'
import type { Environment } from '../../../system/environment.ts'
import { readJsonc } from '../../../system/files.ts'
import { codexFolder } from '../lineage.ts'

const cached = z.array(z.object({ slug: z.string(), display_name: z.string(), visibility: z.string() })).catch([])

/** Those that its vendor last listed for its picker. There are none before a login. */
export function cachedModels(env: Environment): Choice[] {
  return cached
    .parse(readJsonc(join(codexFolder(env), 'models_cache.json'))['models'])
    .flatMap(({ slug: id, display_name: label, visibility }) => (visibility === 'list' ? { id, label } : []))
}
