import { setTimeout as sleep } from 'node:timers/promises'
import { parseArgs } from 'node:util'
import { ended, Sandbox } from '../support/sandbox.ts'
import { Ledger } from './ledger.ts'
import { killWhileStarting, strayProcesses } from './processes.ts'

/*
 * `npm run soak [-- --seed N --cores N --hosts N]` kills the core and its host amid random changes, on Linux. The seed
 * fixes the changes and the delays, and the machine decides where each kill lands.
 */

const NUMBER = { type: 'string' } as const
const { values } = parseArgs({ options: { seed: NUMBER, cores: NUMBER, hosts: NUMBER } })
const wanted = { cores: Number(values.cores ?? 1000), hosts: Number(values.hosts ?? 100) }
let state = Number(values.seed ?? 1)
const random = () => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647

const box = new Sandbox()
const ledger = new Ledger(box, random)
const killed = { cores: 0, hosts: 0 }

async function expectNoStrays() {
  // A hang-up takes a moment, and one that is ignored takes 3 seconds.
  for (const deadline = performance.now() + 20_000; ; await sleep(50)) {
    const strays = await strayProcesses(box)
    if (strays.length === 0) return
    if (performance.now() > deadline) throw new Error(`Orphans: ${strays.join('; ')}`)
  }
}

async function round() {
  const [coresLeft, hostsLeft] = [wanted.cores - killed.cores, wanted.hosts - killed.hosts]
  const killsHost = random() * (coresLeft + hostsLeft) < hostsLeft
  const killsCore = !killsHost || (coresLeft > 0 && random() < 0.5)
  const [{ pid, host }, client] = await Promise.all([box.call('status', {}), box.connect()])
  const over = new AbortController()
  const working = ledger.makeChanges(client, over.signal)
  await sleep(random() * 250)
  over.abort()
  if (killsHost) process.kill(host!.pid, 'SIGKILL')
  if (killsCore) process.kill(pid, 'SIGKILL')
  await working
  client.close()
  killed.cores += Number(killsCore)
  killed.hosts += Number(killsHost)

  if (killsCore) {
    await ended(pid)
    while (killed.cores < wanted.cores && random() < 0.15) {
      await killWhileStarting(box, random() * 500)
      killed.cores++
    }
    await box.startCore()
  }
  if (killsHost) while ((await box.call('status', {})).host?.pid === host!.pid) await sleep(20)
  await ledger.check(killsHost)
  await expectNoStrays()
  if (box.log() !== '') throw new Error(`A fault was logged:\n${box.log()}`)
}

try {
  await box.startCore()
  for (let rounds = 1; killed.cores < wanted.cores || killed.hosts < wanted.hosts; rounds++) {
    await round()
    if (rounds % 100 === 0) console.log(`${killed.cores} cores and ${killed.hosts} hosts so far.`)
  }
  await box.stop()
  await expectNoStrays()
  console.log(
    `Killed ${killed.cores} cores and ${killed.hosts} hosts. Of ${ledger.acknowledged} acknowledged changes none was lost, and no process was orphaned.`,
  )
} catch (error) {
  console.error(`After ${killed.cores} kills of the core and ${killed.hosts} of the host:`, error, box.log())
  process.exitCode = 1
} finally {
  await box.dispose()
}
