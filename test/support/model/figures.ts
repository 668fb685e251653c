/** What a vendor says of one request besides its answer. */
export interface Figures {
  /** Without those that came from the cache. */
  input: number
  cached: number
  output: number
  /** How much of a plan is used, as percentages, and when both periods end, in seconds. */
  plan?: { hours: number; week: number; resetsAt: number }
}

export const LEAST: Figures = { input: 1, cached: 0, output: 1 }

/** The headers of Anthropic and of OpenAI. Each CLI reads only its own vendor's. */
export function planHeaders({ plan }: Figures) {
  if (!plan) return {}
  return {
    'anthropic-ratelimit-unified-status': 'allowed',
    'anthropic-ratelimit-unified-representative-claim': 'five_hour',
    'anthropic-ratelimit-unified-reset': plan.resetsAt,
    'anthropic-ratelimit-unified-5h-utilization': plan.hours / 100,
    'anthropic-ratelimit-unified-5h-reset': plan.resetsAt,
    'anthropic-ratelimit-unified-7d-utilization': plan.week / 100,
    'anthropic-ratelimit-unified-7d-reset': plan.resetsAt,
    'x-codex-primary-used-percent': plan.hours,
    'x-codex-primary-window-minutes': 5 * 60,
    'x-codex-primary-reset-at': plan.resetsAt,
    'x-codex-secondary-used-percent': plan.week,
    'x-codex-secondary-window-minutes': 7 * 24 * 60,
    'x-codex-secondary-reset-at': plan.resetsAt,
  }
}
