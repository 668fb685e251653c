import type { IPty } from 'node-pty'
import type { Socket } from 'node:net'

/** What node-pty has on Windows and does not declare. Its version is pinned, and the tests fail if these move. */
interface WindowsPty {
  _agent: {
    inSocket: Socket
    _conoutSocketWorker: { dispose(): void }
    _$onProcessExit(code: number): void
  }
}

/**
 * Gives the program's exit code after its last output. With its own ConPTY, node-pty reports an exit when the console
 * closes: not while a child is still attached to it, and perhaps before the code is known.
 */
export function conptyExit(pty: IPty): Promise<{ exitCode: number }> {
  const { _agent: agent } = pty as unknown as WindowsPty
  // The console can close with input on its way.
  agent.inSocket.on('error', () => undefined)
  const noteExit = agent._$onProcessExit.bind(agent)
  const code = new Promise<number>((resolve) => {
    agent._$onProcessExit = (exitCode) => {
      noteExit(exitCode)
      // The end of its input is a console's hang-up.
      agent.inSocket.destroy()
      resolve(exitCode)
    }
  })
  return new Promise((resolve) => {
    pty.onExit(({ exitCode }: { exitCode?: number }) => {
      // Its reading thread would be left running.
      agent._conoutSocketWorker.dispose()
      // A program that could not be started has a code, and no exit.
      resolve(exitCode === undefined ? code.then((late) => ({ exitCode: late })) : { exitCode })
    })
  })
}
