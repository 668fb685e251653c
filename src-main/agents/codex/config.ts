import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { parse } from 'smol-toml'
import { CallsignError, messageOf } from '../../../src-shared/errors.ts'
import type { Environment } from '../../system/environment.ts'
import { codexFolder } from './lineage.ts'

export const PROFILE_FLAGS = ['-p', '--profile']

/** The keys of the user's config, or of one of their profiles. None if there is no such file. */
export function readConfig(env: Environment, profile?: string): Record<string, unknown> {
  const path = join(codexFolder(env), profile === undefined ? 'config.toml' : `${profile}.config.toml`)
  try {
    return existsSync(path) ? parse(readFileSync(path, 'utf8')) : {}
  } catch (error) {
    throw new CallsignError('INVALID_FILE', `${path} cannot be read. ${messageOf(error).split('\n')[0]}`)
  }
}
