import { writeCsv } from '../conversations/files/csv.ts'
import { OWN_FORMAT } from '../conversations/files/json-formats.ts'
import type { Operation } from './operation.ts'

const exportNames: Operation<'export', 'records'> = ({ records }, { format = 'json' }) => {
  const names = records.names.saved().map(({ agent, sessionId, name, renamedAt }) => ({
    provider: agent,
    sessionId,
    name: name.text,
    source: name.source,
    renamedAt: renamedAt > 0 ? new Date(renamedAt).toISOString() : undefined,
  }))
  return { text: format === 'csv' ? writeCsv(names) : `${JSON.stringify({ ...OWN_FORMAT, names }, undefined, 2)}\n` }
}

export { exportNames as export }
