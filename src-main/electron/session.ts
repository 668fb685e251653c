import { dialog, session } from 'electron'

/** After Electron is ready. The page needs leave for nothing, and the app fetches nothing by itself. */
export function restrictSession(): void {
  const { defaultSession } = session
  defaultSession.setPermissionCheckHandler(() => false)
  defaultSession.setPermissionRequestHandler((_contents, _permission, answer) => answer(false))
  // Chromium downloads a dictionary for each language, even with the spelling checker off.
  defaultSession.setSpellCheckerLanguages([])
  // Electron asks where an export is to go, and says nothing if it cannot be written there.
  defaultSession.on('will-download', (_event, item) =>
    item.once('done', (_done, state) => {
      if (state === 'interrupted')
        void dialog.showMessageBox({
          type: 'error',
          message: `Could not save ${item.getSavePath() || item.getFilename()}.`,
        })
    }),
  )
}
