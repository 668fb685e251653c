import { toTitle } from './automatic-names.ts'
import { AGENT_KINDS, KIND_LABELS } from './kinds.ts'
import { MAX_NAME_LENGTH } from './names.ts'

const SUFFIX = new RegExp(` \\((fork|${AGENT_KINDS.map((kind) => KIND_LABELS[kind]).join('|')})( \\d+)?\\)$`)
const LABEL_LENGTH = 40

/** As "Login (fork)" and then "Login (fork 2)", or with the label of an agent that takes over. */
export function forkName(parent: string, agent: string | undefined, isTaken: (name: string) => boolean): string {
  const label = toTitle(agent ?? '', LABEL_LENGTH) ?? 'fork'
  for (let number = 1; ; number++) {
    const suffix = ` (${number === 1 ? label : `${label} ${number}`})`
    const name = `${toTitle(parent.replace(SUFFIX, ''), MAX_NAME_LENGTH - suffix.length) ?? ''}${suffix}`.trim()
    if (name !== parent && !isTaken(name)) return name
  }
}
