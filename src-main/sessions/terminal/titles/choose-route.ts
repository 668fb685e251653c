import type { AgentKind } from '../../../../src-shared/kinds.ts'
import { ADAPTERS } from '../../../agents/adapters.ts'
import { TitlesByHook } from './by-hook.ts'
import { TitlesByPlugin } from './by-plugin.ts'
import { TitlesByTyping } from './by-typing.ts'
import type { RouteScope, TitleRoute } from './title-route.ts'

export function titleRouteFor(agent: AgentKind, scope: RouteScope): TitleRoute {
  const redraw = ADAPTERS[agent].titles?.redraw
  switch (redraw?.by) {
    case 'hook':
      return new TitlesByHook(scope)
    case 'plugin':
      return new TitlesByPlugin(scope.memory)
    case 'typing':
      return new TitlesByTyping(scope, redraw)
    case undefined:
      return {}
  }
}
