import { active, passive, type Rules } from './rule';

export const AUTH_RULES = {
  'auth/not-enforced': active('error', 'both', '§7.4; 0.3§4.4', {
    title: 'Sign-in not enforced',
    why: 'The card says that the agent is protected, but anyone can call it.',
    fix: 'Check credentials on every request and every binding.',
  }),
  'auth/wrong-status': passive('warning', 'both', '§7.4; 0.3§4.4', {
    title: 'Refusal has the wrong status',
    why: 'Clients sign in or refresh a token only when they see the standard status.',
    fix: 'Answer 401 or UNAUTHENTICATED for bad credentials, and 403 or PERMISSION_DENIED for missing rights.',
  }),
  'auth/no-challenge': passive('warning', 'both', '§3.3.2; 0.3§4.4', {
    title: '401 without a challenge',
    why: 'The client is not told how to sign in, or that its token has expired.',
    fix: 'Add a WWW-Authenticate header.',
  }),
  'auth/cross-identity-access': active('error', '1.0', '§13.1', {
    title: 'Another identity reaches the task',
    why: "One user can read or cancel another's work.",
    fix: "Store each task's owner, and check it in every operation.",
  }),
  'auth/existence-leak': active('error', '1.0', '§3.3.2', {
    title: 'Hidden tasks can be detected',
    why: 'The difference tells an outsider which task ids exist.',
    fix: 'Answer TaskNotFoundError for both.',
  }),
  'auth/required-without-message': passive('warning', 'both', '§7.6.1; 0.3§4.5', {
    title: 'Auth required, with no explanation',
    why: 'The user is not told what to authorize, or where.',
    fix: 'Add a status message that says what is needed, unless an extension or a prior agreement covers it.',
  }),
  'auth/required-refuses-message': active('warning', '1.0', '§7.6.1', {
    title: 'Waiting task refuses messages',
    why: 'The client cannot ask about the request or turn it down.',
    fix: 'Accept messages to a task that is in auth-required.',
  }),
} satisfies Rules;
