import { useEffect, type ComponentType, type ReactElement } from 'react'
import { create } from 'zustand'
import './on-demand.css'

/** A component whose code is fetched when it is first drawn. React's own `lazy` would hold it back for 300 ms. */
export function onDemand<Props extends object>(load: () => Promise<ComponentType<Props>>): ComponentType<Props> {
  const useCode = create<{ Loaded?: ComponentType<Props>; hasFailed?: true }>(() => ({}))
  return function OnDemand(props: Props): ReactElement {
    const { Loaded, hasFailed } = useCode()
    useEffect(() => {
      if (Loaded) return
      load().then(
        (component) => useCode.setState({ Loaded: component }),
        () => useCode.setState({ hasFailed: true }),
      )
    }, [Loaded])
    if (Loaded) return <Loaded {...props} />
    return (
      <div className="not-loaded" aria-busy={!hasFailed}>
        {hasFailed && (
          <>
            <p role="alert">This part of Callsign could not be loaded.</p>
            <button type="button" className="button" onClick={() => location.reload()}>
              Reload Window
            </button>
          </>
        )}
      </div>
    )
  }
}
