import { join } from 'node:path'
import { z } from 'zod'
import { TITLE_INSTRUCTIONS } from '../../../src-shared/generated-titles.ts'
import { parseJson } from '../../../src-shared/json.ts'
import { writePrivateFile } from '../../system/files.ts'
import { pickFlags } from '../flags.ts'
import { asRequest, runCli } from '../run-cli.ts'
import type { AgentTitles, OneShot } from '../titles.ts'
import { CONFIG_FLAGS, withAppServer } from './app-server.ts'
import { PROFILE_FLAGS } from './config.ts'
import { flagRules } from './flags.ts'

const PROVIDER_FLAGS = [...CONFIG_FLAGS, ...PROFILE_FLAGS, '-m', '--model', '--oss', '--local-provider']

/** `codex exec` has no switch for "no tools", so each source of them is turned off. */
// prettier-ignore
const TOOL_FEATURES = [
  'apps', 'browser_use', 'computer_use', 'goals', 'hooks', 'image_generation', 'memories', 'multi_agent', 'plugins',
  'shell_tool', 'tool_suggest', 'unified_exec', 'view_image',
]
const BARE_SETTINGS = [
  ...TOOL_FEATURES.map((feature) => `features.${feature}=false`),
  'tools.experimental_request_user_input.enabled=false',
  'web_search="disabled"',
  'notify=[]',
  'project_doc_max_bytes=0',
]

const ONE_SHOT = ['exec', '--ephemeral', '--skip-git-repo-check', '--sandbox', 'read-only']
const TITLE_SCHEMA = {
  type: 'object',
  properties: { title: { type: 'string' } },
  required: ['title'],
  additionalProperties: false,
}
const mcpServers = z.array(z.object({ name: z.string() }))

const asFlags = (settings: string[]): string[] => settings.flatMap((setting) => ['-c', setting])
const hasDot = (name: string): boolean => name.includes('.')

/** Under the settings of the title's own run. To turn off a server that it does not have, as a plugin's, is fatal. */
async function mcpServersOf(run: OneShot): Promise<string[]> {
  const config = [...pickFlags(run.args, flagRules, CONFIG_FLAGS), ...asFlags(BARE_SETTINGS)]
  const listed = await runCli(run, [
    ...pickFlags(run.args, flagRules, PROFILE_FLAGS),
    'mcp',
    'list',
    '--json',
    ...config,
  ])
  const { data } = mcpServers.safeParse(parseJson(listed))
  if (!data) throw new Error('The answer of `codex mcp list --json` could not be read.')
  return data.map(({ name }) => name)
}

export const codexTitles: AgentTitles = {
  async generate(run, prompt) {
    const servers = await mcpServersOf(run)
    const schema = join(run.folder, 'title-schema.json')
    writePrivateFile(schema, JSON.stringify(TITLE_SCHEMA))
    const args = [
      ...ONE_SHOT,
      `--output-schema=${schema}`,
      // A dot in a name would be read as a path, so those go in a table. It comes first, or it would replace the user's.
      ...asFlags([
        `mcp_servers={${servers
          .filter(hasDot)
          .map((name) => `${JSON.stringify(name)}={enabled=false}`)
          .join(',')}}`,
      ]),
      ...pickFlags(run.args, flagRules, PROVIDER_FLAGS),
      ...asFlags(BARE_SETTINGS),
      ...asFlags(servers.filter((name) => !hasDot(name)).map((name) => `mcp_servers.${name}.enabled=false`)),
    ]
    return runCli(run, [...args, '-'], `${TITLE_INSTRUCTIONS}\n\n${asRequest(prompt)}`)
  },

  writesByCli: true,

  async writeTitle(run, threadId, name) {
    await withAppServer(run, (call) => call('thread/name/set', { threadId, name }))
  },

  redraw: {
    by: 'typing',
    // These two open a completion menu, which would take the Enter.
    commandFor: (text) => (/[@$]/.test(text) ? undefined : `/rename ${text}`),
    prompt: '› ',
    // The command may have been completed from its first letters. Too loose a match is harmless: no title follows it.
    titleIn: (line, previousLine) => (/^\/r\w*$/.test(previousLine) ? line : /^\/r\w*\s+(.+)/.exec(line)?.[1]),
  },
}
