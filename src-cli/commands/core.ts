import type { Command } from 'commander'
import { resolveHome } from '../../src-client/address.ts'
import { call } from '../call.ts'
import { describeOffer, describeStatus } from '../output/describe.ts'
import { serve, stop } from '../serve.ts'
import { define, type Print } from './define.ts'
import { wholeNumber } from './values.ts'

export function addCoreCommands(program: Command, print: Print): void {
  define(program, 'serve', 'run the core with no window', 'callsign serve --detach --port 7070')
    .option('--port <number>', "the page's port on 127.0.0.1", wholeNumber(0, 65_535))
    .option('--detach', 'run in the background, and return once it is ready')
    .action(async (options: { port?: number; detach?: boolean }) => {
      print(await serve(resolveHome(), options), describeStatus)
      const { offer } = program.opts()['json'] ? {} : await call('importOffer', {})
      if (offer) console.log(describeOffer(offer))
    })

  define(program, 'status', "show the running core, and its page's address", 'callsign status').action(async () =>
    print(await call('status', {}), describeStatus),
  )

  define(
    program,
    'stop',
    "end the panes' processes and the core; the panes return with the next one",
    'callsign stop',
  ).action(async () => print(await stop(resolveHome()), () => 'Callsign has stopped.'))
}
