/* A bundle of its own, which is loaded at the first check. */

export { AppImageUpdater, CancellationToken, DebUpdater, MacUpdater, NsisUpdater } from 'electron-updater'
