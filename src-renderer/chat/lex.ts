import { Lexer, type Token, type TokensList } from 'marked'

/** Each level parses all that is inside it again, and is drawn narrower than the last. */
const MAX_DEPTH = 24
/** Most tokens become elements. A few lines of table can ask for half a million cells. */
const MAX_TOKENS = 20_000

class BoundedLexer extends Lexer {
  #depth = 0
  #count = 0

  override blockTokens(source: string, tokens: Token[] = [], isClipped?: boolean): TokensList {
    return this.#nested(tokens, () => super.blockTokens(source, tokens as TokensList, isClipped) as TokensList)
  }

  override inlineTokens(source: string, tokens: Token[] = []): Token[] {
    return this.#nested(tokens, () => super.inlineTokens(source, tokens))
  }

  /** A table's cells come here one by one, before any of them is parsed. */
  override inline(source: string, tokens?: Token[]): Token[] {
    this.#spend(1)
    return super.inline(source, tokens)
  }

  #nested<T>(tokens: Token[], parse: () => T): T {
    if (++this.#depth > MAX_DEPTH) throw new RangeError('The Markdown is nested too deeply.')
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

/** Markdown that would stop the window for seconds comes back as one paragraph of plain text. */
export function lex(text: string): Token[] {
  try {
    return new BoundedLexer().lex(text)
  } catch {
    // It is drawn as HTML is, just as it was written.
    return [{ type: 'html', block: true, pre: false, raw: text, text }]
  }
}
