export const CHANNELS = {
  connect: 'callsign:connect',
  message: 'callsign:message',
  closed: 'callsign:closed',
  command: 'callsign:command',
  openWindow: 'callsign:open-window',
  loadView: 'callsign:load-view',
  saveView: 'callsign:save-view',
} as const
