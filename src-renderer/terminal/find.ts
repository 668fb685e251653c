import { existingTerminal } from './terminals.ts'

export function startFind(paneId: string): void {
  existingTerminal(paneId)?.finder.open()
}
