import type { IBuffer, IBufferLine } from '@xterm/headless'
import type { InputArea } from '../host.ts'

function undimmed(line: IBufferLine): string {
  let text = ''
  for (let x = 0; x < line.length; x++) {
    const cell = line.getCell(x)
    if (!cell || cell.getWidth() === 0) continue
    // A program that draws its own cursor inverts the placeholder's first letter.
    const isDim = cell.isDim() || (cell.isInverse() && line.getCell(x + 1)?.isDim())
    text += (!isDim && cell.getChars()) || ' '
  }
  return text.trimEnd()
}

export function inputAreaOf(buffer: IBuffer, height: number): InputArea {
  const lines = Array.from({ length: height }, (_, y) => buffer.getLine(buffer.baseY + y))
  const cell = lines[buffer.cursorY]?.getCell(buffer.cursorX)
  return {
    rows: lines.map((line) => (line ? undimmed(line) : '')),
    row: buffer.cursorY,
    column: buffer.cursorX,
    isOnDimText: Boolean(cell?.isDim() && cell.getChars().trim()),
    hasStyles: lines.some((line) => line?.getCell(0)?.isAttributeDefault() === false),
  }
}
