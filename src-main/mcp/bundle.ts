/* All that needs the SDK. It is a bundle of its own, so that only a process which serves a client pays for loading it. */

export { answerRequest } from './answer-request.ts'
export { serveOnStdio } from './stdio.ts'
