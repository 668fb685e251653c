import '@fontsource-variable/inter'
import '@xterm/xterm/css/xterm.css'
import './styles/fonts.css'
import './styles/theme.css'
import './styles/base.css'
import { createRoot } from 'react-dom/client'
import { App } from './app.tsx'
import { followAttention } from './attention/follow.ts'
import { listenForCommands } from './commands/keyboard.ts'
import { core } from './core/connection.ts'
import { followReveals } from './core/focus.ts'
import { restoreView } from './core/saved-view.ts'
import { followSettings } from './core/settings.ts'
import { followWorkspace } from './core/store.ts'
import { followCoreVersion } from './core/version.ts'
import { desktop } from './platform.ts'
import { followHistory } from './history/store.ts'
import { manageTerminals } from './terminal/terminals.ts'
import { loadTerminalFont } from './terminal/theme.ts'
import { followShownChanges } from './worktrees/shown-changes.ts'

// xterm measures its cells once, so the font must be there first.
await loadTerminalFont()
await restoreView()
followSettings()
followWorkspace()
followReveals()
if (!desktop) followCoreVersion()
followAttention()
followHistory()
followShownChanges()
manageTerminals()
listenForCommands()
core.connect()

const root = document.getElementById('root')
if (root) createRoot(root).render(<App />)
