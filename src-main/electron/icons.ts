import { join } from 'node:path'
import { BUNDLES } from '../system/bundles.ts'

const folder = join(BUNDLES.packageRoot, 'resources')

/** Drawn from icon.svg by scripts/icons.ts. Electron finds a `@2x` file by itself. */
export const ICONS = {
  app: join(folder, 'icon.png'),
  dock: join(folder, 'dock.png'),
  tray: join(folder, 'tray.png'),
  trayNeedsYou: join(folder, 'tray-needs-you.png'),
}
