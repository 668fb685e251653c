/* What is said in the pictures. The agents are real, and the model stand-in gives them these replies. */

export const FILES = {
  'src/session.js': "export const cookie = {\n  httpOnly: true,\n  sameSite: 'strict',\n}\n",
  'src/invoice.css': 'table {\n  width: 100%;\n}\n',
}

export const LOGIN = {
  prompt: 'Why does the redirect loop after sign-in?',
  generatedName: 'Sign-in redirect loop',
  reply: [
    'The session cookie is set with `SameSite=Strict` in `src/session.js`.',
    '',
    '1. The identity provider sends the browser back to `/callback`.',
    '2. That request is cross-site, so the cookie is left out.',
    '3. `/callback` finds no session, and redirects to the login page again.',
    '',
    'Setting it to `Lax` ends the loop, and still keeps the cookie off cross-site POSTs.',
  ].join('\n'),
}

export const LOGIN_TEST = {
  prompt: 'How would you test that?',
  reply:
    'Follow the redirect from another origin, and expect the account page. ' +
    'The present login test stays on one origin, which is why it passes.',
}

export const LOGIN_FIX = {
  prompt: 'Fix it, and run the tests',
  edit: { path: 'src/session.js', from: "  sameSite: 'strict',", to: "  sameSite: 'lax'," },
  command: 'npm test -- session',
}

export const INVOICES = {
  prompt: 'Keep the invoice totals with their table',
  reply: 'The totals now stay with the last row across a page break, and the header repeats on each page.',
  comment: 'Does Safari repeat this header too?',
  files: {
    'src/invoice.css':
      'table {\n  width: 100%;\n}\nthead {\n  display: table-header-group;\n}\ntfoot {\n  break-before: avoid;\n}\n',
  },
}

export const SEARCH = { prompt: 'Why is the product search slow?' }

export const RATE_LIMITS = { prompt: 'Add a rate limit to the API', command: 'npm install express-rate-limit' }

export const DARK_MODE = { prompt: 'Add a dark theme to the checkout' }

export const PAST = [
  {
    kind: 'codex',
    title: 'Password reset email',
    said: ['Send a reset link by email', 'The link lasts an hour, and leads back to the login page.'],
  },
  { kind: 'claude', title: 'Flaky basket test', said: ['Why does it fail at midnight?', 'It compares local dates.'] },
  { kind: 'codex', title: 'Upgrade to Node 24', said: ['Move to Node 24', 'Done, and the tests pass.'] },
] as const
