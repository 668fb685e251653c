import { pathToFileURL } from 'node:url'
import { BUNDLES } from '../system/bundles.ts'
import { fromCopy } from '../system/runtime-copy.ts'

type McpBundle = typeof import('./bundle.ts')

/** A process that lives long gives its data folder, since an upgrade may have deleted the installation by now. */
export function loadMcp(home?: string): Promise<McpBundle> {
  const file = (home && fromCopy(home, BUNDLES.mcp)?.args[0]) ?? BUNDLES.mcp
  return import(pathToFileURL(file).href) as Promise<McpBundle>
}
