/* A bundle of its own, which is loaded at the first notification. */

export { sessionBus, Variant } from 'dbus-native'
