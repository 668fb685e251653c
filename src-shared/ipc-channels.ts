export const CHANNELS = {
  connect: 'callsign:connect',
  message: 'callsign:message',
  closed: 'callsign:closed',
  command: 'callsign:command',
  openWindow: 'callsign:open-window',
} as const
