import { WebglAddon } from '@xterm/addon-webgl'
import type { Terminal } from '@xterm/xterm'

/** Chromium keeps 16 contexts, and takes the oldest away from whoever has it. */
const MAX_CONTEXTS = 8
/** WebGL on these is several times slower than the DOM. */
const SOFTWARE = /swiftshader|llvmpipe|softpipe|software|basic render/i
/** `webgl` or `dom` under this key in localStorage overrules the choice. */
const OVERRIDE_KEY = 'callsign.renderer'

/** Least recently shown first. */
const holders = new Set<GpuRenderer>()
let isUsable: boolean | undefined

function chooseWebgl(): boolean {
  try {
    const chosen = localStorage.getItem(OVERRIDE_KEY)
    if (chosen) return chosen === 'webgl'
  } catch {
    // A browser may deny storage.
  }
  const gl = document.createElement('canvas').getContext('webgl2', { failIfMajorPerformanceCaveat: true })
  if (!gl) return false
  const name = String(
    gl.getParameter(gl.getExtension('WEBGL_debug_renderer_info')?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER),
  )
  gl.getExtension('WEBGL_lose_context')?.loseContext()
  return !SOFTWARE.test(name)
}

/** One terminal's claim on a WebGL context. Without one, xterm draws with the DOM. */
export class GpuRenderer {
  readonly #terminal: Terminal
  readonly #onLoss: () => void
  #addon: WebglAddon | undefined
  #isShown = false

  constructor(terminal: Terminal, onLoss: () => void) {
    this.#terminal = terminal
    this.#onLoss = onLoss
  }

  show(): void {
    this.#isShown = true
    if (!(isUsable ??= chooseWebgl())) return
    if (holders.delete(this)) return void holders.add(this)
    if (holders.size >= MAX_CONTEXTS) [...holders].find((other) => !other.#isShown)?.release()
    if (holders.size < MAX_CONTEXTS) this.#acquire()
  }

  /** The context stays until another terminal needs it, so that going back to a tab is quick. */
  hide(): void {
    this.#isShown = false
  }

  release(): void {
    holders.delete(this)
    this.#addon?.dispose()
    this.#addon = undefined
  }

  #acquire(): void {
    try {
      this.#addon = new WebglAddon()
      this.#addon.onContextLoss(() => {
        this.release()
        this.#onLoss()
      })
      this.#terminal.loadAddon(this.#addon)
      holders.add(this)
    } catch {
      isUsable = false
      this.release()
    }
  }
}
