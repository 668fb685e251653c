import { useLayoutEffect } from 'react'
import type { CommandId } from '../../src-shared/commands.ts'

type DialogCommands = Partial<Record<CommandId, () => unknown>>

let offered: DialogCommands = {}

/** A dialog holds the window's commands back. These it carries out itself, on what it shows. */
export function useDialogCommands(commands: DialogCommands): void {
  useLayoutEffect(() => {
    offered = commands
    return () => void (offered = {})
  })
}

export function dialogCommand(id: CommandId): (() => unknown) | undefined {
  return offered[id]
}
