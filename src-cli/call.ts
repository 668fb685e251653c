import { resolveHome } from '../src-main/home.ts'
import { CoreClient } from '../src-main/server/client.ts'
import type { InputOf, OperationName, OutputOf } from '../src-shared/operations.ts'

/** Runs one operation on the core of this data folder. */
export async function call<N extends OperationName>(op: N, input: InputOf<N>): Promise<OutputOf<N>> {
  const client = await CoreClient.connect(resolveHome())
  try {
    return await client.call(op, input, process.env['CALLSIGN_PANE'])
  } finally {
    client.close()
  }
}
