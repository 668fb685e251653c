/*
 * Code inside an agent keeps its latest figures in a file, as one object by session id. That takes no process, and
 * whichever core comes next can read it. Nothing here may use Node, which Claude Code's mods do not have.
 */

export const usageFolder = (home: string): string => `${home}/run/usage`

/** Enough of a launch's secret to tell it from any other, and not enough to speak for it. */
export const usageFileName = (agent: string, launch: string): string => `${agent}.${launch.slice(0, 12)}.json`
