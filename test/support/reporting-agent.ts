import type { Sandbox } from './sandbox.ts'

/** Starts an agent that reports, as Codex does, each state that it is told to be in. */
export async function agentIn(box: Sandbox, name: string, state: string, ...options: string[]) {
  const report = String.raw`printf '\033]7501;state=%s:app=codex\007'`
  box.script('codex', `${report} idle\nwhile read -r state; do ${report} "$state"; done`)
  const agent = await box.spawn('codex', '--name', name, ...options)
  await box.waitForState(name, 'idle')
  await setState(box, name, state)
  return agent
}

export async function setState(box: Sandbox, name: string, state: string) {
  await box.call('send', { target: name, text: `${state}\r`, raw: true })
  await box.waitForState(name, ['done', 'error'].includes(state) ? 'idle' : state)
}

/**
 * Starts an agent that asks about each of these commands in turn, as Codex does: it runs the hook that it was given, and
 * then opens a menu that takes Up, a digit, Enter and Esc. It writes "allowed" or "denied" and the command.
 */
export async function agentAsking(box: Sandbox, name: string, ...commands: string[]) {
  const program = box.write(
    'asking-codex.cjs',
    String.raw`
    const hook = JSON.parse(/command=("[^"]+")/.exec(process.argv.find((arg) => arg.startsWith('hooks.Perm')))[1])
    const [commands, done] = [${JSON.stringify(commands)}, []]
    const labels = ['Yes, proceed (y)', 'No, and tell Codex what to do differently (esc)']
    const report = (state) => process.stdout.write('\x1b]7501;state=' + state + ':app=codex\x07')
    let at = 0
    function draw() {
      const menu = labels.map((label, index) => (index === at ? '› ' : '  ') + (index + 1) + '. ' + label)
      const dialog = commands[0] ? ['  $ ' + commands[0], '', ...menu, '', '  Press enter to confirm or esc to cancel'] : []
      process.stdout.write('\x1b[H\x1b[2J' + [...done, '', ...dialog].join('\r\n'))
    }
    function next(state) {
      report('working')
      const input = JSON.stringify({ tool_name: 'Bash', tool_input: { command: commands[0] }, cwd: process.cwd() })
      if (commands[0]) require('node:child_process').execSync(hook, { input })
      at = 0
      draw()
      report(commands[0] ? 'blocked' : state)
    }
    process.stdin.setRawMode(true).on('data', (keys) => {
      for (const key of String(keys).match(/\x1b\[.|[^]/g)) {
        const chosen = { 1: 0, 2: 1, '\r': at, '\x1b': 1 }[key]
        if (key === '\x1b[A') at = 1 - at
        if (chosen === undefined || !commands[0]) draw()
        else {
          done.push((chosen === 0 ? 'allowed ' : 'denied ') + commands.shift())
          if (key === '\x1b') commands.length = 0
          next(key === '\x1b' ? 'idle' : 'done')
        }
      }
    })
    report('idle')
    process.on('SIGUSR2', next)
    `,
  )
  box.script('codex', `exec node ${program} "$@"`)
  await box.spawn('codex', '--name', name)
  process.kill((await box.waitForState(name, 'idle')).pid!, 'SIGUSR2')
  return box.waitForState(name, 'blocked')
}
