import { AGENTS } from '../../src-shared/kinds.ts'

const TOOL_SHELLS = Object.values(AGENTS).flatMap(({ toolShell }) => toolShell ?? [])
/** By convention, any agent names itself in this. */
const AGENT_VARIABLE = 'AI_AGENT'

/** Whether an agent added this variable for a command of its own. Any other may be what that command asks for. */
export function isSetByAgent(key: string, env: NodeJS.ProcessEnv): boolean {
  if (key === AGENT_VARIABLE) return true
  return TOOL_SHELLS.some(
    ({ ofOneRun, marker, values }) =>
      ofOneRun.some((pattern) => pattern.test(key)) || (marker in env && key in values && values[key] === env[key]),
  )
}
