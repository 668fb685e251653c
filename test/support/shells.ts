import which from 'which'
import type { Sandbox } from './sandbox.ts'

export const SHELLS = ['bash', 'zsh'].map((name) => ({ name, file: which.sync(name, { nothrow: true }) ?? undefined }))

/** Opens a shell whose rc file throws the PATH away, and returns at its first prompt. */
export async function openShell(box: Sandbox, { name, file = name }: (typeof SHELLS)[number], rc = '') {
  box.write(`home/.${name}rc`, `PS1='$ '\nPATH='${box.env['PATH']}'\n${rc}\n`)
  const { id } = await box.json(['spawn', 'shell'], { SHELL: file })
  return box.waitForText(id, '^\\$$')
}
