import { execFileSync } from 'node:child_process'
import { appendFileSync, existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { parseArgs } from 'node:util'

/*
 * Stands for gh with no terminal, as far as Callsign uses it. Its flags and exit codes are those of `gh --help` in
 * 2.102.0. Its GitHub is a folder of bare repositories, OWNER/NAME.git, and the file of pull requests beside them.
 */

export interface Stored {
  number: number
  title: string
  body: string
  state: 'OPEN' | 'MERGED' | 'CLOSED'
  isDraft: boolean
  baseRefName: string
  headRefName: string
  owner: string
  /** Once it is closed, it no longer follows its branch. */
  headRefOid?: string
  statusCheckRollup: object[]
}

const [hub = '', group, verb, ...args] = process.argv.slice(2)
const file = join(hub, 'pulls.json')
const TEXT = { type: 'string' } as const
const git = (...words: string[]) => execFileSync('git', words, { encoding: 'utf8', stdio: 'pipe' }).trim()

function fail(message: string, code = 1): never {
  console.error(message)
  process.exit(code)
}

appendFileSync(join(hub, 'calls'), `${group} ${verb}\n`)
if (existsSync(join(hub, 'signed-out'))) fail('To get started with GitHub CLI, please run:  gh auth login', 4)
const remotes = git('remote').split('\n').filter(Boolean)
if (remotes.length === 0) fail('no git remotes found')
const repository = git(
  'remote',
  'get-url',
  ['upstream', 'github', 'origin', ...remotes].find((name) => remotes.includes(name))!,
)
if (!repository.startsWith(hub))
  fail('none of the git remotes configured for this repository point to a known GitHub host.')
if (existsSync(join(hub, 'offline'))) fail('error connecting to api.github.com')

const login = basename(dirname(repository))
const pulls: Stored[] = JSON.parse(readFileSync(file, 'utf8'))
const urlOf = ({ number }: Stored) => `https://github.invalid/${login}/${basename(repository, '.git')}/pull/${number}`

function tipOf(owner: string, branch: string) {
  const folder = join(hub, owner, basename(repository))
  return existsSync(folder) ? git('-C', folder, 'for-each-ref', '--format=%(objectname)', `refs/heads/${branch}`) : ''
}

function only(fields: string | undefined, all: Record<string, unknown>) {
  const names = fields?.split(',') ?? fail('The stand-in prints only JSON.')
  return Object.fromEntries(
    names.map((name) => [name, name in all ? all[name] : fail(`Unknown JSON field: "${name}"`)]),
  )
}

function save(pull: Stored) {
  writeFileSync(`${file}.new`, JSON.stringify(pulls))
  renameSync(`${file}.new`, file)
  console.log(urlOf(pull))
}

const bodyFrom = (path: string | undefined) => path && readFileSync(path === '-' ? 0 : path, 'utf8')

if (group === 'repo' && verb === 'view') {
  console.log(JSON.stringify(only(parseArgs({ args, options: { json: TEXT } }).values.json, { owner: { login } })))
} else if (group === 'pr' && verb === 'list') {
  const { head, state = 'open', json } = parseArgs({ args, options: { head: TEXT, state: TEXT, json: TEXT } }).values
  const listed = pulls
    .filter((pull) => pull.headRefName === head && (state === 'all' || pull.state === state.toUpperCase()))
    .toReversed()
    .map((pull) => {
      const { owner, headRefOid = tipOf(owner, pull.headRefName), ...rest } = pull
      const from = { headRepositoryOwner: { login: owner }, isCrossRepository: owner !== login }
      return only(json, { ...rest, ...from, headRefOid, url: urlOf(pull) })
    })
  console.log(JSON.stringify(listed))
} else if (group === 'pr' && verb === 'create') {
  const options = { head: TEXT, base: TEXT, title: TEXT, 'body-file': TEXT, draft: { type: 'boolean' } } as const
  const { head, base = 'main', title, draft = false, ...rest } = parseArgs({ args, options }).values
  const body = bodyFrom(rest['body-file'])
  if (title === undefined || body === undefined)
    fail('must provide `--title` and `--body` when not running interactively')
  if (head === undefined) fail('aborted: you must first push the current branch to a remote, or use the --head flag')
  const [headRefName = '', owner = login] = head.split(':').reverse()
  const [from, to] = [tipOf(owner, headRefName), tipOf(login, base)]
  if (!from || !to || from === to) fail(`pull request create failed: GraphQL: No commits between ${base} and ${head}`)
  if (pulls.some((pull) => pull.state === 'OPEN' && pull.owner === owner && pull.headRefName === headRefName))
    fail(`a pull request for branch "${head}" into branch "${base}" already exists`)
  const place = { baseRefName: base, headRefName, owner }
  pulls.push({ number: pulls.length + 1, title, body, state: 'OPEN', isDraft: draft, ...place, statusCheckRollup: [] })
  save(pulls.at(-1)!)
} else if (group === 'pr' && verb === 'edit') {
  const options = { base: TEXT, title: TEXT, 'body-file': TEXT }
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true })
  const pull = pulls.find((other) => urlOf(other) === positionals[0]) ?? fail('no pull requests found')
  pull.title = values.title ?? pull.title
  pull.baseRefName = values.base ?? pull.baseRefName
  pull.body = bodyFrom(values['body-file']) ?? pull.body
  save(pull)
} else {
  fail(`unknown command "${verb}" for "gh ${group}"`)
}
