import type * as Real from 'electron'
import { EventEmitter } from 'node:events'
import { readFileSync } from 'node:fs'
import { basename } from 'node:path'
import { machine, requireReady, tell } from './state.ts'
import type { Frame, MainCalls, Presence, Question } from './wire.ts'

/* What the operating system draws for the app: menus, the tray, the Dock, dialogs and displays. */

type Template = Real.MenuItemConstructorOptions[]

export const menus: { application: Template } = { application: [{ role: 'reload' }] }

export const Menu = {
  buildFromTemplate: (template: Template) => ({ template }),
  setApplicationMenu({ template }: { template: Template }) {
    menus.application = template.flatMap((item) => [item, ...(Array.isArray(item.submenu) ? item.submenu : [])])
  },
} satisfies Partial<Record<keyof typeof Real.Menu, unknown>>

const icons: { tray?: Tray; dock?: Dock } = {}

class Icon extends EventEmitter {
  readonly shown: Presence = { image: '', text: '', rows: [], menusSet: 0 }
  template: Template = []

  protected drawImage(path: Real.NativeImage | string) {
    if (typeof path !== 'string' || readFileSync(path).toString('latin1', 1, 4) !== 'PNG') {
      throw new Error('Failed to load image from path')
    }
    this.shown.image = basename(path)
  }

  protected drawMenu(menu: Real.Menu | null) {
    this.template = (menu as unknown as { template: Template }).template
    this.shown.rows = this.template.flatMap(({ label, enabled = true }) =>
      label === undefined ? [] : [enabled ? label : `[${label}]`],
    )
    this.shown.menusSet++
  }
}

export class Tray extends Icon implements Pick<Real.Tray, 'setImage' | 'setToolTip' | 'setContextMenu'> {
  constructor(image: string) {
    requireReady('Tray')
    super()
    this.drawImage(image)
    icons.tray = this
  }

  setImage = (image: Real.NativeImage | string) => this.drawImage(image)
  setToolTip = (text: string) => void (this.shown.text = text)
  setContextMenu = (menu: Real.Menu | null) => this.drawMenu(menu)
}

export class Dock extends Icon implements Pick<Real.Dock, 'setIcon' | 'setBadge' | 'setMenu'> {
  constructor() {
    super()
    icons.dock = this
  }

  setIcon = (image: Real.NativeImage | string) => this.drawImage(image)
  setBadge = (text: string) => void (this.shown.text = text)
  setMenu = (menu: Real.Menu) => this.drawMenu(menu)
}

const notifications = new Set<Notification>()
export const badge = { count: 0 }

export class Notification extends EventEmitter implements Pick<Real.Notification, 'show' | 'close'> {
  static isSupported = () => true
  readonly options: Real.NotificationConstructorOptions

  constructor(options: Real.NotificationConstructorOptions) {
    requireReady('Notification')
    super()
    this.options = options
  }

  show = () => void notifications.add(this)
  close = () => void notifications.delete(this)
}

const questions = new Map<Question, (button: string) => void>()

export const dialog = {
  showErrorBox: (title: string, content: string) => console.error(title, content),

  /** A dialog goes with its parent, and then gives no answer. */
  showMessageBox(parent: EventEmitter & { frame: Frame }, options?: Real.MessageBoxOptions) {
    requireReady('dialog')
    if (!options) throw new Error('On macOS a message box without a parent window blocks the main thread')
    const { message, detail, buttons = [], defaultId = 0, cancelId = 0, signal } = options
    const question = { window: parent.frame.id, message, detail, buttons }
    const keys: Record<string, number> = { Enter: defaultId, Escape: cancelId }
    const { promise, resolve } = Promise.withResolvers<Real.MessageBoxReturnValue>()
    const answer = (button: string) => {
      const response = keys[button] ?? buttons.indexOf(button)
      if (response < 0) throw new Error(`There is no ${button} button`)
      if (questions.delete(question)) resolve({ response, checkboxChecked: false })
    }
    questions.set(question, answer)
    signal?.addEventListener('abort', () => answer('Escape'))
    parent.once('closed', () => questions.delete(question))
    tell({ type: 'question', message })
    return promise
  },
} satisfies Partial<Record<keyof Real.Dialog, unknown>>

function displays() {
  requireReady('screen')
  return machine.displays.map((workArea, id) => ({ id, workArea }) as Real.Display)
}

export const screen = {
  // Electron promises no order.
  getAllDisplays: () => displays().toReversed(),
  getPrimaryDisplay: () => displays()[0]!,
} satisfies Partial<Real.Screen>

export const powerMonitor = new EventEmitter()

export function systemCalls(activate: () => void) {
  return {
    presence: () => ({ tray: icons.tray?.shown, dock: icons.dock?.shown }),
    clickPresence(label) {
      const { template } = (icons.tray ?? icons.dock)!
      if (label !== undefined) Reflect.apply(template.find((item) => item.label === label)!.click!, undefined, [])
      else if (icons.tray) icons.tray.emit('click')
      else activate()
    },
    notifications: () => ({ badge: badge.count, shown: [...notifications].map(({ options }) => options) }),
    clickNotification: (title) => void [...notifications].find(({ options }) => options.title === title)!.emit('click'),
    questions: () => [...questions.keys()],
    answer: (button) => [...questions.values()][0]!(button),
  } satisfies Partial<MainCalls>
}
