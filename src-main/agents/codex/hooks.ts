import { createHash } from 'node:crypto'
import { z } from 'zod'
import { embeddedBundle } from '../../system/bundles.ts'
import { pathForShell } from '../../system/platform/shells.ts'
import { forAgent } from '../../system/runtime-copy.ts'
import { writeShim } from '../../system/write-shim.ts'
import type { AgentReport, LaunchRequest } from '../adapter.ts'

const hookReport = z.object({ key: z.string(), call: z.unknown(), isSubAgents: z.boolean() })
export type HookReport = z.infer<typeof hookReport>

const TIMEOUT_SECONDS = 10
const EVENTS = [
  { event: 'PermissionRequest', label: 'permission_request' },
  { event: 'PreToolUse', label: 'pre_tool_use', matcher: 'request_user_input' },
]

export function writeHook({ home, folder }: Pick<LaunchRequest, 'home' | 'folder'>): string {
  return writeShim(folder, 'hook', forAgent(home, embeddedBundle('request-hook')))
}

/**
 * The `-c` settings that have it tell of each request. They trust these two hooks for this launch, by the hash that Codex
 * would save once the user had reviewed them. A hook of the user's is neither replaced nor trusted by them.
 */
export function hookSettings(request: LaunchRequest): string[] {
  // A hook's key and shell are others on Windows, and a wrong guess would stop each start at a review.
  if (process.platform === 'win32' || request.args.some((arg) => /^(-c=?|--config=)?hooks[.=]/.test(arg))) return []
  const command = pathForShell(process.platform, writeHook(request))
  const handler = `{type="command",command=${JSON.stringify(command)},timeout=${TIMEOUT_SECONDS}}`
  const trusted = EVENTS.map(({ label, matcher }) => {
    // With its keys in order.
    const hooks = [{ async: false, command, timeout: TIMEOUT_SECONDS, type: 'command' }]
    const hash = createHash('sha256').update(JSON.stringify({ event_name: label, hooks, matcher }))
    return `"/<session-flags>/config.toml:${label}:0:0"={trusted_hash="sha256:${hash.digest('hex')}"}`
  })
  return [
    ...EVENTS.map(
      ({ event, matcher }) => `hooks.${event}=[{${matcher ? `matcher="${matcher}",` : ''}hooks=[${handler}]}]`,
    ),
    `hooks.state={${trusted.join()}}`,
  ]
}

export function readReport(payload: unknown): AgentReport | undefined {
  const { data: announces } = hookReport.safeParse(payload)
  return announces && { announces, headless: false }
}
