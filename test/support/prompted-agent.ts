import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Sandbox } from './sandbox.ts'

/** Starts an agent that reports as Codex does, and takes a turn for each line. A turn lasts until the test ends it. */
export async function promptedAgent(box: Sandbox, name: string, ...options: string[]) {
  const folder = box.folder('turns')
  const report = String.raw`printf '\033]7501;state=%s:app=codex\007'`
  const drawInputBox = String.raw`printf '› \033[2mAsk Codex\033[m\r\033[2C'`
  box.script(
    'codex',
    `own="${folder}/$CALLSIGN_PANE"; turn=0; ${drawInputBox}; ${report} idle
    while read -r line; do
      turn=$((turn + 1)); printf '%s\\n' "$line" >> "$own"; ${drawInputBox}; ${report} working
      until [ -s "$own.$turn" ]; do sleep 0.05; done
      ${report} "$(cat "$own.$turn")"; rm "$own.$turn"
    done`,
  )
  const { id } = await box.spawn('codex', '--name', name, ...options)
  await box.waitForState(id, 'idle')
  const own = join(folder, id)
  let turns = 0
  return {
    id,
    prompts: () => (existsSync(own) ? readFileSync(own, 'utf8').split('\n').slice(0, -1) : []),
    /** Ends the next turn that has not ended, once it has begun. It needs no core. */
    async endTurn(how: 'done' | 'error' = 'done') {
      const ending = `${own}.${++turns}`
      writeFileSync(ending, how)
      while (existsSync(ending)) await sleep(20)
    },
  }
}
