export const RUN_FILE = '.worktreerun'

/** In one call of `findFiles`. */
export const MAX_PATHS_TO_FIND = 1000
