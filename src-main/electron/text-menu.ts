import { Menu, type BrowserWindow } from 'electron'

/** Electron has no menu for a text field or for selected text. Where the page shows its own, this is not asked. */
export function offerTextMenu(window: BrowserWindow): void {
  window.webContents.on('context-menu', (_event, { isEditable, selectionText, editFlags, x, y }) => {
    if (!isEditable && selectionText === '') return
    Menu.buildFromTemplate([
      { role: 'cut', enabled: editFlags.canCut, visible: isEditable },
      { role: 'copy', enabled: editFlags.canCopy },
      { role: 'paste', enabled: editFlags.canPaste, visible: isEditable },
      { role: 'selectAll', enabled: editFlags.canSelectAll, visible: isEditable },
    ]).popup({ window, x, y })
  })
}
