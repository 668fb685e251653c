import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'

/** Where each bundle lists the packages in it, below its own output folder. */
export const LISTS_FOLDER = '.bundled'

/** The bundler does not list a package from which only a file is taken. */
const FONT_LICENCES = {
  'JetBrains Mono': '@expo-google-fonts/jetbrains-mono/LICENSE_FONT',
  'Noto Sans Symbols': '@fontsource/noto-sans-symbols/LICENSE',
  'Noto Sans Symbols 2': '@fontsource/noto-sans-symbols-2/LICENSE',
}

interface Bundled {
  name: string
  version: string
  identifier?: string
  text?: string
}

/** The bundles hold other people's code and fonts, whose licences ask that their notices go along. */
export function writeNotices(out: string, outputFolders: string[]): void {
  const bundled = new Map<string, Bundled>()
  for (const folder of outputFolders.map((name) => join(out, name, LISTS_FOLDER))) {
    for (const list of readdirSync(folder)) {
      for (const one of JSON.parse(readFileSync(join(folder, list), 'utf8')) as Bundled[]) bundled.set(one.name, one)
    }
    rmSync(folder, { recursive: true })
  }
  const notices = [...bundled.values()].map(({ name, version, identifier = 'see its package', text = '' }) => {
    return `## ${name} ${version} (${identifier})\n\n${text}\n`
  })
  for (const [font, file] of Object.entries(FONT_LICENCES)) {
    notices.push(`## ${font}\n\n${readFileSync(join(out, '..', 'node_modules', file), 'utf8')}`)
  }
  writeFileSync(join(out, 'NOTICES.md'), ['# Bundled with Callsign\n', ...notices.sort()].join('\n'))
}
