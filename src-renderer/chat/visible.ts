/** All that draws nothing, or reorders what is around it, but for the tab and the line feed. */
const UNSEEN = /(?![\t\n])[\p{Cc}\p{Cf}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]/gu

/** So that a command or a change cannot look like another. */
export function madeVisible(text: string): string {
  return text.replace(UNSEEN, (unseen) => {
    return `⟨U+${(unseen.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, '0')}⟩`
  })
}

/** For code that may be copied, which must read in the order in which it runs. Its emoji keep their joiners. */
export function withVisibleBidi(code: string): string {
  return code.replace(/\p{Bidi_Control}/gu, madeVisible)
}
