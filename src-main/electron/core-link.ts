import { retireCore } from '../../src-client/retire.ts'
import { CoreClient } from '../../src-client/socket-client.ts'
import { toFailure } from '../../src-shared/errors.ts'
import type { Parting } from '../../src-shared/model.ts'
import type { CoreMessage } from '../../src-shared/protocol.ts'
import { startCore, type Core } from '../core/core.ts'
import { lookAtHost } from '../hosting/address.ts'

/** One window's line to the core. */
export interface Channel {
  receiveText(json: string): void
  close(): void
}

export interface CoreLink {
  connect(send: (message: CoreMessage) => void, onClose: () => void): Channel
  /** Takes over the data folder if the core that was joined has gone. */
  revive: () => Promise<void>
  ownsCore(): boolean
  /** Rejects, with what to do about it, if the panes' host is stuck. A core would wait on that for ever. */
  requireHostToAnswer(): Promise<void>
  /** Stops the app's own core, and leaves alone one that it has joined. */
  stop(parting: Parting): Promise<void>
  /** Resolves once the core that was joined has gone. */
  retireJoined(how: 'stop' | 'handOver'): Promise<void>
}

/** Runs the core in this process. If one already holds the data folder, the app is its client, and Quit leaves it alone. */
export async function startOrJoinCore(home: string, onStopRequest: (parting: Parting) => void): Promise<CoreLink> {
  let own: Core | undefined
  const revive = async (): Promise<void> => {
    try {
      own ??= await startCore({ home, isInApp: true, onStopRequest })
    } catch (error) {
      if (toFailure(error).code !== 'ALREADY_RUNNING') throw error
    }
  }
  await revive()
  return {
    revive,
    connect: (send, onClose) => own?.connect(send) ?? joinOverSocket(home, send, onClose),
    ownsCore: () => own !== undefined,
    async requireHostToAnswer() {
      await lookAtHost(home)
    },
    stop: async (parting) => own?.stop(parting),
    async retireJoined(how) {
      const client = own ? undefined : await CoreClient.connectIfRunning(home)
      if (client) await retireCore(client, how).finally(() => client.close())
    },
  }
}

function joinOverSocket(home: string, send: (message: CoreMessage) => void, onClose: () => void): Channel {
  const connecting = CoreClient.connectIfRunning(home)
  void connecting.then((client) => (client ? client.on('message', send).on('close', onClose) : onClose()))
  return {
    receiveText: (json) => void connecting.then((client) => client?.sendText(json)),
    close: () => void connecting.then((client) => client?.removeAllListeners().close()),
  }
}
