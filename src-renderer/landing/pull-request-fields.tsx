import { useState, type ReactElement } from 'react'
import { countOf } from '../../src-shared/count-of.ts'
import { isOpen } from '../../src-shared/pull-requests.ts'
import { useCall } from '../core/use-call.ts'
import { Problem } from '../ui/problem.tsx'
import { TextField } from './parts.tsx'
import { PullRequestLink } from './pull-request-mark.tsx'
import { useDraft } from './use-draft.ts'
import { workingAmong, type Task } from './use-task.ts'

interface PullRequestFields {
  isReady: boolean
  action: string
  base?: string
  input: { title?: string; body?: string; draft: boolean }
  fields: ReactElement
}

export function usePullRequestFields({ project, path, panes }: Task, isWanted: boolean): PullRequestFields {
  const target = isWanted ? { cwd: project, branch: path } : undefined
  // An agent may open one in its turn.
  const { value: options, error } = useCall('pullRequestOptions', target, {
    round: workingAmong(panes).length,
    keepsLast: true,
  })
  const [title, setTitle] = useDraft(path, 'title')
  const [body, setBody] = useDraft(path, 'body')
  const [draft, setDraft] = useState(false)
  const { pullRequest, remote, base, unpushedInBase = 0 } = options ?? {}
  const updates = pullRequest !== undefined && isOpen(pullRequest)

  const fields = options ? (
    <>
      <TextField label="Title" typed={title} suggested={options.title} onChange={setTitle} />
      <TextField label="Description" typed={body} suggested={options.body} rows={4} onChange={setBody} />
      {!updates && (
        <label className="landing-check">
          <input type="checkbox" checked={draft} onChange={() => setDraft(!draft)} />
          Open it as a draft
        </label>
      )}
      <p className="modal-text landing-line">
        Pushes to {remote}
        {pullRequest ? (updates ? ', and updates ' : '. The last was ') : '. The worktree stays.'}
        {pullRequest && <PullRequestLink pullRequest={pullRequest} labelled />}
      </p>
      {unpushedInBase > 0 && (
        <p className="landing-note">
          It also carries {countOf(unpushedInBase, 'commit')} of {base} that you have not pushed.
        </p>
      )}
    </>
  ) : error === undefined ? (
    <p className="modal-text">Asking gh about this branch…</p>
  ) : (
    <Problem text={error} />
  )
  // What was not typed is left as it is on GitHub, where it may have been edited since.
  const shown = updates ? { title, body } : { title: title ?? options?.title, body: body ?? options?.body }
  return {
    isReady: options !== undefined && shown.title?.trim() !== '',
    action: updates ? 'Push and Update' : 'Push and Open',
    base,
    input: { ...shown, draft },
    fields,
  }
}
