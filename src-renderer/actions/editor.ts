import type { InputOf } from '../../src-shared/contract/operations.ts'
import type { CoreHandle } from '../core/handle.ts'
import { showError } from '../window/state.ts'

export function openInEditor(core: CoreHandle, place: InputOf<'openInEditor'>): void {
  core.call('openInEditor', place).catch(showError)
}
