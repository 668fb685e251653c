import { expect, test } from 'vitest'
import { OPERATIONS } from '../../src-main/server/run-operation.ts'
import { CONTRACT } from '../../src-shared/contract/operations.ts'

test('each operation of the contract has its file, and no file exports anything else', () => {
  expect([...OPERATIONS.keys()].sort()).toEqual(Object.keys(CONTRACT).sort())
})
