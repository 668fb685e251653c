import { Fragment, type ReactElement } from 'react'
import type { CommandId } from '../../src-shared/commands.ts'
import { keyHint } from '../commands/keys.ts'
import { keyLabel, type PaneKeyId } from './keys.ts'

const OWN: [string, ...PaneKeyId[]][] = [
  ['Next or previous line', 'down', 'up'],
  ['Next or previous change', 'nextChange', 'previousChange'],
  ['Next or previous file', 'nextFile', 'previousFile'],
  ['Next or previous comment', 'nextComment', 'previousComment'],
  ['Select lines', 'selectDown', 'selectUp'],
  ['Old or new side', 'left', 'right'],
  ['Comment', 'comment'],
  ['Unfold, or edit a comment', 'act'],
  ['Delete a comment', 'deleteComment'],
  ['Send the comments', 'send'],
  ['Mark the file as viewed', 'viewed'],
  ['Show the whole file', 'wholeFile'],
  ['Open in the editor', 'edit'],
  ['Discard the file’s changes', 'discard'],
  ['Undo a discard', 'undoDiscard'],
  ['Copy lines, or the path', 'copy'],
  ['Branch or uncommitted', 'scope'],
  ['Side by side or unified', 'split'],
  ['File tree', 'tree'],
  ['Filter files', 'filter'],
  ['Find text', 'find'],
]
const OF_WINDOW: [string, CommandId][] = [
  ['Back to the agent', 'changes'],
  ['Fill the tab', 'zoomPane'],
  ['Commit', 'commit'],
  ['Finish', 'finish'],
]

export function KeyHelp(): ReactElement {
  const entries = [
    ...OWN.map(([says, ...ids]) => ({ says, keys: ids.map(keyLabel) })),
    ...OF_WINDOW.map(([says, id]) => ({ says, keys: [keyHint(id) ?? []].flat() })),
  ].filter(({ keys }) => keys.length > 0)
  return (
    <div className="changes-keys" role="group" aria-label="Keys" tabIndex={0} data-own-keys>
      <dl>
        {entries.map(({ says, keys }) => (
          <div key={says}>
            <dt className="title">{says}</dt>
            <dd>
              {keys.map((key) => (
                <Fragment key={key}>
                  {' '}
                  <kbd>{key}</kbd>
                </Fragment>
              ))}
            </dd>
          </div>
        ))}
      </dl>
    </div>
  )
}
