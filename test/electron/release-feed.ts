import { createHash } from 'node:crypto'
import { once } from 'node:events'
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { basename } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'

/** One release on loopback, at the paths where GitHub has it. */
export class ReleaseFeed {
  readonly requests: IncomingMessage[] = []
  /** `silent` takes each request and answers none. `slow` sends half of the file, and then a trickle. */
  manner: 'good' | 'corrupt' | 'silent' | 'slow' = 'good'
  readonly #server = createServer((request, response) => void this.#answer(request, response))
  #release = { version: '', name: '', content: '' }

  static async start() {
    const feed = new ReleaseFeed()
    await once(feed.#server.listen(0, '127.0.0.1'), 'listening')
    return feed
  }

  /** As the builder writes `app-update.yml`. */
  get config() {
    const host = `127.0.0.1:${(this.#server.address() as AddressInfo).port}`
    const repository = { provider: 'github', protocol: 'http', host, owner: 'acme', repo: 'callsign' }
    return JSON.stringify({ ...repository, updaterCacheDirName: 'callsign-updater' })
  }

  get downloads() {
    return this.requests.filter(({ url }) => url!.endsWith(this.#release.name)).length
  }

  publish(version: string, name: string, content: string) {
    this.#release = { version, name, content }
  }

  stop() {
    this.#server.close().closeAllConnections()
  }

  async #answer(request: IncomingMessage, response: ServerResponse) {
    this.requests.push(request)
    if (this.manner === 'silent') return
    const { version, name, content } = this.#release
    const file = basename(new URL(request.url!, 'http://feed').pathname)
    if (file === name) return this.#send(response, this.manner === 'corrupt' ? content.replace(/.$/s, '?') : content)
    const sha512 = createHash('sha512').update(content).digest('base64')
    const entry = `<title>${version}</title><link href="/acme/callsign/releases/tag/v${version}"/><content/>`
    const bodies: Record<string, string> = {
      'releases.atom': `<feed><entry>${entry}</entry></feed>`,
      latest: JSON.stringify({ tag_name: `v${version}` }),
      [`latest-linux${process.arch === 'x64' ? '' : `-${process.arch}`}.yml`]: JSON.stringify({
        version,
        files: [{ url: name, sha512, size: content.length }],
      }),
    }
    response.writeHead(file in bodies ? 200 : 404).end(bodies[file])
  }

  async #send(response: ServerResponse, content: string) {
    response.writeHead(200, { 'content-length': content.length, 'content-type': 'application/octet-stream' })
    let sent = Math.ceil(content.length / 2)
    response.write(content.slice(0, sent))
    for (; this.manner === 'slow' && !response.destroyed; await sleep(100)) response.write(content.slice(sent, ++sent))
    response.end(content.slice(sent))
  }
}
