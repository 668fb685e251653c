import type { Operation } from './operation.ts'

export const list: Operation<'list'> = ({ views }) => {
  const { tabs, panes } = views.workspace()
  return { tabs: tabs.map(({ id, title, paneIds }) => ({ id, title, paneIds })), panes }
}
