import { dequal } from 'dequal'
import { useEffect, useState } from 'react'
import type { InputOf, OperationName, OutputOf } from '../../src-shared/contract/operations.ts'
import { messageOf } from '../../src-shared/errors.ts'
import { useCore } from './handle.ts'

interface Options {
  delayMs?: number
  /** A change in it asks again with the same input. */
  round?: unknown
  /** The last answer stands until the next has come. */
  keepsLast?: boolean
}

/** `input` is the one that it answers. */
type Answer<N extends OperationName> = { value?: OutputOf<N>; error?: string; input?: InputOf<N> }

/** Calls the core whenever `input` changes, unless it is undefined. A late answer to an earlier input is dropped. */
export function useCall<N extends OperationName>(
  op: N,
  input: InputOf<N> | undefined,
  { delayMs, round, keepsLast }: Options = {},
): Answer<N> {
  const core = useCore()
  const [question, setQuestion] = useState({ input, round })
  if (!dequal(question, { input, round })) setQuestion({ input, round })
  const [answer, setAnswer] = useState<Answer<N> & { to?: typeof question }>({})
  useEffect(() => {
    const asked = question.input
    if (asked === undefined) return undefined
    let isWanted = true
    const timer = setTimeout(() => {
      core.call(op, asked).then(
        (value) => isWanted && setAnswer({ value, input: asked, to: question }),
        (error: unknown) => isWanted && setAnswer({ error: messageOf(error), input: asked, to: question }),
      )
    }, delayMs)
    return () => {
      isWanted = false
      clearTimeout(timer)
    }
  }, [core, op, question, delayMs])
  return keepsLast || answer.to === question ? answer : {}
}
