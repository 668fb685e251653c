import { Variant } from 'dbus-native'
import { EventEmitter } from 'node:events'
import { expect, test, vi } from 'vitest'
import { BusNotifier } from '../../../src-main/electron/bus-notifier.ts'

const server = Object.assign(new EventEmitter(), { Notify: vi.fn() })
vi.mock('../../../src-main/electron/icons.ts', () => ({ ICONS: {} }))
const sessionBus = (): any => ({ connection: new EventEmitter(), getInterface: async () => server })

test('a click counts when it is read together with the reply that gives its id', async () => {
  const reply = Promise.withResolvers<number>()
  server.Notify.mockReturnValue(reply.promise)
  const onClick = vi.fn()
  const notifier = new BusNotifier(() => ({ sessionBus, Variant }))
  notifier.notify({ title: 'Asks', body: '', silent: true, onClick, onFailure: vi.fn() })
  await expect.poll(() => server.Notify).toHaveBeenCalled()

  reply.resolve(7)
  server.emit('ActionInvoked', 7)
  await expect.poll(() => onClick).toHaveBeenCalledOnce()
})
