import type { Operation } from './operation.ts'

export const busyPanes: Operation<'busyPanes', 'sessions' | 'views'> = async ({ sessions, views }) => {
  const all = views.workspace().panes.map(async ({ id: paneId, title }) => {
    const doing = await sessions.get(paneId).busyWith()
    return doing === undefined ? [] : [{ paneId, title, doing }]
  })
  return { busy: (await Promise.all(all)).flat() }
}
