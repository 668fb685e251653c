// `npm install --global` of a git URL prepares its temporary clone with a second install, which is global too. That one
// sets aside the folder that the first is filling and links the clone in its place, so the package would go with the clone.
import { cpSync, existsSync, lstatSync, mkdirSync, readdirSync, realpathSync, renameSync, unlinkSync } from 'node:fs'
import { join } from 'node:path'

const clone = realpathSync(join(import.meta.dirname, '..'))
const { _PACOTE_NO_PREPARE_: isPreparingClone, npm_config_global_prefix: prefix = '' } = process.env
const modules = join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules')
const target = join(modules, 'callsign')

const isLink = existsSync(target) && lstatSync(target).isSymbolicLink()
if (isPreparingClone && isLink && realpathSync(target) === clone) {
  const setAside = readdirSync(modules).find((name) => name.startsWith('.callsign-'))
  unlinkSync(target)
  if (setAside) renameSync(join(modules, setAside), target)
  else mkdirSync(target)
  // What the first install wrote through the link.
  const written = join(clone, 'node_modules')
  if (existsSync(written)) cpSync(written, join(target, 'node_modules'), { recursive: true })
}
