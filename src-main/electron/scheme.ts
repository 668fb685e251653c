import { protocol } from 'electron'
import { readPageFile } from '../server/page-files.ts'

const SCHEME = 'app'
const HOST = 'callsign'
export const APP_URL = `${SCHEME}://${HOST}/`

/** Node gives a custom scheme the origin "null", so its parts are compared. */
export function isAppUrl(url: string): boolean {
  const parsed = URL.parse(url)
  return parsed?.protocol === `${SCHEME}:` && parsed.host === HOST
}

/** Before Electron is ready. */
export function registerScheme(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: SCHEME, privileges: { standard: true, secure: true, supportFetchAPI: true } },
  ])
}

/** After Electron is ready. */
export function serveScheme(): void {
  protocol.handle(SCHEME, async ({ url }) => {
    const file = isAppUrl(url) ? await readPageFile(new URL(url).pathname) : undefined
    return file ? new Response(file.body, { headers: file.headers }) : new Response(null, { status: 404 })
  })
}
