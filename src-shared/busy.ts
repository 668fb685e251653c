/** A pane whose end would cut something short. */
export interface BusyPane {
  paneId: string
  title: string
  /** Follows the title in a list, as in `working` or `running vim notes.txt`. */
  doing: string
}
