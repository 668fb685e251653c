import { showError, useWindow } from '../window/state.ts'

export function offerUndo(text: string, undo: () => Promise<unknown>): void {
  useWindow.setState({ notice: { text, action: { title: 'Undo', run: () => void undo().catch(showError) } } })
}
