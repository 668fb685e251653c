import { spawnSync } from 'node:child_process'
import { join } from 'node:path'

/* Builds this system's installers into dist/. Its arguments go to electron-builder. */

const root = join(import.meta.dirname, '..')
const { GITHUB_SERVER_URL: server, GITHUB_REPOSITORY: repository } = process.env

/** A workflow passes a secret that is not set as an empty variable, which electron-builder would try to sign with. */
const env = Object.fromEntries(Object.entries(process.env).filter(([, value]) => value !== ''))
/** A deb cannot be made without one. */
const homepage = server && repository ? `${server}/${repository}` : 'about:blank'
/** The app takes its updates from this repository's releases. With none it never checks. */
const [owner, repo] = repository?.split('/') ?? []
const host = server ? new URL(server).host : 'github.com'
const releases = owner && repo ? Object.entries({ provider: 'github', host, owner, repo }) : []
const config = [
  `-c.extraMetadata.homepage=${homepage}`,
  ...releases.map(([key, value]) => `-c.publish.${key}=${value}`),
]

const builder = join(root, 'node_modules', 'electron-builder', 'cli.js')
const args = [builder, '--publish', 'never', ...config, ...process.argv.slice(2)]
process.exitCode = spawnSync(process.execPath, args, { cwd: root, env, stdio: 'inherit' }).status ?? 1
