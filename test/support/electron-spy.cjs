// Loaded into Electron's main process ahead of the app. It notes what a test cannot read from the screen: the words of
// the system's dialogs and menus, and the addresses that would open in a browser.
const { dialog, Menu, shell, Tray } = require('electron')
const { appendFileSync } = require('node:fs')
const path = require('node:path')

const note = (file, text) => appendFileSync(path.join(process.env.HOME, file), `${text}\n`)
const spy = (globalThis.spy = { questions: new Set(), trayMenu: undefined, popupChoices: undefined })

const showMessageBox = dialog.showMessageBox.bind(dialog)
dialog.showMessageBox = async (parent, options) => {
  note('asked', options.message)
  const answered = new AbortController()
  const { message, detail, buttons } = options
  const closed = Promise.withResolvers()
  const answer = (label) => {
    spy.answeredClosed = closed.promise
    answered.abort(label)
  }
  const question = { facts: { window: parent.id, message, detail, buttons }, answer }
  spy.questions.add(question)
  const signal = AbortSignal.any([options.signal, answered.signal])
  const result = await showMessageBox(parent, { ...options, signal })
  spy.questions.delete(question)
  closed.resolve()
  return answered.signal.aborted ? { response: buttons.indexOf(answered.signal.reason) } : result
}
dialog.showErrorBox = (title, content) => note('asked', `${title}: ${content}`)
shell.openExternal = async (url) => note('opened', url)

// oxlint-disable-next-line typescript/unbound-method
const { setContextMenu } = Tray.prototype
Tray.prototype.setContextMenu = function (menu) {
  spy.trayMenu = menu
  setContextMenu.call(this, menu)
}

// oxlint-disable-next-line typescript/unbound-method
const { popup } = Menu.prototype
Menu.prototype.popup = function (options) {
  popup.call(this, options)
  spy.popupChoices = this.items.filter(({ enabled, label }) => enabled && label).map(({ label }) => label)
}
