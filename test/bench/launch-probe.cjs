// Loaded into Electron's main process ahead of the app. It runs a script in the first page, and prints its result.
const { app } = require('electron')

app.once('web-contents-created', (_event, contents) =>
  contents.once('did-navigate', () => {
    void contents.mainFrame.executeJavaScript(process.env.PAGE_SCRIPT).then(console.log)
  }),
)
