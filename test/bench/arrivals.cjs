// A second preload, which tells the page when a workspace message reaches the renderer, before the app has seen it.
const { contextBridge, ipcRenderer } = require('electron')

contextBridge.exposeInMainWorld('onArrival', (channel, listener) => {
  ipcRenderer.prependListener(channel, (_event, message) => {
    if (message.type.startsWith('workspace')) listener(JSON.stringify(message).length)
  })
})
