/** What the desktop app has to say about an update. */
export type UpdateState =
  | { stage: 'checking' }
  | { stage: 'current' | 'available' | 'installing'; version: string }
  | { stage: 'downloading'; version: string; percent: number }
  | { stage: 'ready'; version: string }
  /** `problem` is whole sentences. */
  | { stage: 'failed'; problem: string }
  /** This build names no repository, or was not put here by an installer. */
  | { stage: 'unsupported' }

/** `proceed` takes the step that the state offers. `dismiss` also cancels a check or a download. */
export type UpdateAnswer = 'proceed' | 'dismiss'
