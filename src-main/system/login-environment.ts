import { spawn } from 'node:child_process'
import { homedir } from 'node:os'
import { messageOf } from '../../src-shared/errors.ts'
import { signalIfAlive } from '../../src-shared/node/signals.ts'
import { adoptLoginEnvironment, userEnvironment, type Environment } from './environment.ts'
import { newSecret } from './ids.ts'
import { logError } from './log.ts'
import { loginShell } from './programs.ts'

/** Version managers can take seconds on a cold disk. A shell that takes longer is most likely waiting for a key. */
const LIMIT_MS = 10_000
/** More than any environment, so that an rc file that prints without end costs no more memory than this. */
const KEPT_LENGTH = 4 * 1024 * 1024

export interface LoginEnvironment {
  /** Settles once `userEnvironment` has the login shell's variables, or with why it never will. */
  known: Promise<string | undefined>
  cancel(): void
}

/** An app that is started from the Dock or a menu has none of what the user's rc files set, so their shell is asked. */
export function learnLoginEnvironment(): LoginEnvironment {
  const cancelled = new AbortController()
  const learn = async (): Promise<string | undefined> => {
    try {
      if (process.platform !== 'win32') adoptLoginEnvironment(await ask(cancelled.signal))
      return undefined
    } catch (error) {
      if (!cancelled.signal.aborted) logError("reading the login shell's environment", messageOf(error))
      return messageOf(error)
    }
  }
  return { known: learn(), cancel: () => cancelled.abort() }
}

function variablesIn(listing: string): Environment {
  return Object.fromEntries(
    [...listing.matchAll(/([^=\0]+)=([^\0]*)\0/g)].map(([, name = '', value = '']) => [name, value]),
  )
}

function ask(cancelled: AbortSignal): Promise<Environment> {
  const env = userEnvironment(process.env)
  const [shell, mark] = [loginShell(env), newSecret()]
  // Only programs, since shells differ in all else.
  const printMark = `/bin/sh -c 'printf ${mark}'`
  const command = `${printMark}; /usr/bin/env -0; ${printMark}`
  // In a session of its own, or an interactive shell would take the terminal that the core was started from.
  const child = spawn(shell, ['-i', '-l', '-c', command], {
    cwd: homedir(),
    env: { ...env, CALLSIGN_READING_ENVIRONMENT: '1' },
    stdio: ['ignore', 'pipe', 'ignore'],
    detached: true,
  })
  return new Promise((resolve, reject) => {
    const giveUp = (why: string): void => {
      clearTimeout(limit)
      reject(new Error(`${shell} ${why}.`))
    }
    const end = (): void => {
      if (child.pid !== undefined && (child.exitCode ?? child.signalCode) === null) signalIfAlive(-child.pid, 'SIGKILL')
      child.stdout.destroy()
      giveUp(`gave no answer within ${LIMIT_MS / 1000} s`)
    }
    const limit = setTimeout(end, LIMIT_MS)
    cancelled.addEventListener('abort', end)
    child.on('error', (error) => giveUp(`could not be started: ${error.message}`))
    child.on('close', (code) => giveUp(`exited with code ${code} and no answer`))
    // The answer counts as it arrives, since a daemon that an rc file started can hold the pipe open.
    let output = ''
    child.stdout.setEncoding('utf8').on('data', (text: string) => {
      output = (output + text).slice(-KEPT_LENGTH)
      const answer = new RegExp(`${mark}(.*\0)${mark}`, 's').exec(output)?.[1]
      if (answer !== undefined) resolve(variablesIn(answer))
    })
  })
}
