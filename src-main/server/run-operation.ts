/// <reference types="vite/types/importMeta.d.ts" />
import type { z } from 'zod'
import { CONTRACT, type OperationName } from '../../src-shared/contract/operations.ts'
import { CallsignError } from '../../src-shared/errors.ts'
import type { Origin } from '../../src-shared/protocol.ts'
import type { Context, Services } from '../operations/operation.ts'
import { Caller } from '../panes/caller.ts'
import { Targets } from '../panes/targets.ts'

type AnyOperation = (context: Context, input: unknown) => unknown

/** Every file of that folder, gathered by the bundler. A test holds their names to the contract's. */
export const OPERATIONS: ReadonlyMap<string, AnyOperation> = new Map(
  Object.values(import.meta.glob<Record<string, AnyOperation>>('../operations/*.ts', { eager: true })).flatMap(
    Object.entries,
  ),
)

export function describeIssues({ issues }: z.ZodError): string {
  return issues.map(({ path, message }) => (path.length > 0 ? `${path.join('.')}: ${message}` : message)).join('; ')
}

export async function runOperation(
  services: Services,
  { op, input, ...origin }: Origin & { op: string; input?: unknown },
  signal: AbortSignal,
): Promise<unknown> {
  const operation = OPERATIONS.get(op)
  if (!operation) throw new CallsignError('INVALID_MESSAGE', `There is no operation called "${op}".`)
  const parsed = CONTRACT[op as OperationName].input.safeParse(input)
  if (!parsed.success) throw new CallsignError('INVALID_INPUT', `Bad input for ${op}. ${describeIssues(parsed.error)}`)
  const [caller, targets] = [new Caller(services.records.panes, origin), new Targets(services, origin.caller)]
  const runFor: Context['runFor'] = (request) => runOperation(services, request, signal)
  return operation({ ...services, caller, targets, signal, runFor }, parsed.data)
}
