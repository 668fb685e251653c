import { contextBridge, ipcRenderer, webUtils } from 'electron'
import type { DesktopBridge } from '../src-shared/desktop-bridge.ts'
import { CHANNELS } from '../src-shared/ipc-channels.ts'
import type { CoreMessage } from '../src-shared/protocol.ts'

/* The page gets these named functions, and never `ipcRenderer` or an IPC event. */

const bridge: DesktopBridge = {
  connect(onMessage, onClose) {
    ipcRenderer.removeAllListeners(CHANNELS.message)
    ipcRenderer.removeAllListeners(CHANNELS.closed)
    ipcRenderer.on(CHANNELS.message, (_event, message: CoreMessage) => onMessage(message))
    ipcRenderer.on(CHANNELS.closed, () => onClose())
    ipcRenderer.send(CHANNELS.connect)
  },
  send: (json) => ipcRenderer.send(CHANNELS.message, json),
  onCommand: (listener) =>
    void ipcRenderer.on(CHANNELS.command, (_event, commandId: string, paneId?: string) => listener(commandId, paneId)),
  run: (command) => ipcRenderer.send(CHANNELS.run, command),
  clipboard: {
    readText: () => ipcRenderer.invoke(CHANNELS.readClipboard),
    writeText: (text) => ipcRenderer.invoke(CHANNELS.writeClipboard, text),
  },
  loadView: () => ipcRenderer.invoke(CHANNELS.loadView),
  saveView: (view) => ipcRenderer.send(CHANNELS.saveView, view),
  pathOf: (file: File) => webUtils.getPathForFile(file),
}

contextBridge.exposeInMainWorld('callsign', bridge)
