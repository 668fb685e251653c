import { Lexer, type Token, type TokensList } from 'marked'

/** Each level parses all that is inside it again, and is drawn narrower than the last. */
const MAX_DEPTH = 24
/** Most tokens become elements. A few lines of table can ask for half a million cells. */
const MAX_TOKENS = 20_000

/** HTML is drawn just as it was written. */
const asWritten = (text: string, block: boolean): Token => ({ type: 'html', block, pre: false, raw: text, text })

class BoundedLexer extends Lexer {
  #depth = 0
  #count = 0

  override blockTokens(source: string, tokens: Token[] = [], isClipped?: boolean): TokensList {
    return this.#nested(source, tokens, () => super.blockTokens(source, tokens, isClipped)) as TokensList
  }

  override inlineTokens(source: string, tokens: Token[] = []): Token[] {
    return this.#nested(source, tokens, () => super.inlineTokens(source, tokens))
  }

  /** A table's cells come here one by one, before any of them is parsed. */
  override inline(source: string, tokens?: Token[]): Token[] {
    this.#spend(1)
    return super.inline(source, tokens)
  }

  #nested(source: string, tokens: Token[], parse: () => Token[]): Token[] {
    if (this.#depth === MAX_DEPTH) {
      tokens.push(asWritten(source, false))
      return tokens
    }
    this.#depth++
    const before = tokens.length
    const parsed = parse()
    this.#depth--
    this.#spend(Math.max(1, tokens.length - before))
    return parsed
  }

  #spend(count: number): void {
    this.#count += count
    if (this.#count > MAX_TOKENS) throw new RangeError('The Markdown has too many parts.')
  }
}

/** Markdown that would stop the window for seconds comes back as plain text: its deepest levels, or all of it. */
export function lex(text: string): Token[] {
  try {
    return new BoundedLexer().lex(text)
  } catch {
    return [asWritten(text, true)]
  }
}
