import { expect } from '@playwright/test'
import { sessionBus, type MessageBus } from 'dbus-native'
import { spawn } from 'node:child_process'
import { join } from 'node:path'
import { end, firstLine, type Display } from '../support/display.ts'
import type { Sandbox } from '../support/sandbox.ts'

const SERVICE = 'org.freedesktop.Notifications'

/** A bus that starts no service by itself. */
const busConfig = (socket: string) => `<busconfig>
  <type>session</type>
  <listen>unix:path=${socket}</listen>
  <policy context="default"><allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/></policy>
</busconfig>`

function controlsOf(client: MessageBus) {
  const call = (iface: string, member: string, signature?: string, ...body: unknown[]) =>
    client.invoke({
      destination: SERVICE,
      path: '/org/freedesktop/Notifications',
      interface: iface,
      member,
      signature,
      body,
    })
  return {
    countShown: () => call('org.freedesktop.DBus.Properties', 'Get', 'ss', 'org.dunstproject.cmd0', 'displayedLength'),
    clickFirst: () => call('org.dunstproject.cmd0', 'NotificationAction', 'u', 0),
  }
}

/** dunst, on a session bus of its own. */
export async function startNotificationServer(box: Sandbox, display: Display) {
  const config = box.write('bus.conf', busConfig(join(box.root, 'bus')))
  const bus = spawn('dbus-daemon', ['--nofork', '--print-address', '--config-file', config], {
    stdio: ['ignore', 'pipe', 'ignore'],
  })
  const env = { DBUS_SESSION_BUS_ADDRESS: await firstLine(bus.stdout) }
  const dunstrc = box.write('dunstrc', '[urgency_normal]\ntimeout = 0\n')
  const dunst = spawn('dunst', ['-print', '-config', dunstrc], {
    env: { ...box.env, ...env, DISPLAY: display.name },
    stdio: ['ignore', 'pipe', 'ignore'],
  })
  let printed = ''
  dunst.stdout.on('data', (text) => (printed += text))
  const client = sessionBus({ busAddress: env.DBUS_SESSION_BUS_ADDRESS })
  await expect.poll(() => client.nameHasOwner(SERVICE)).toBe(true)
  return {
    env,
    ...controlsOf(client),
    /** The title and body of each one that it has been sent. */
    received: () => [...printed.matchAll(/summary: '(.*)'\n\s*body: '(.*)'/g)].map((match) => match.slice(1)),
    freeze: () => dunst.kill('SIGSTOP'),
    thaw: () => dunst.kill('SIGCONT'),
    async stop() {
      await client.close()
      dunst.kill('SIGCONT')
      for (const program of [dunst, bus]) await end(program)
    },
  }
}
