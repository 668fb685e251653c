export const TASKS = {}
