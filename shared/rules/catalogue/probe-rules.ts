import { active, type Rules } from './rule';

/** What a card claims, and only a probe can put to the test. */
export const PROBE_RULES = {
  'card/transport-conflict': active('error', '0.3', '0.3§5.6.4', {
    title: 'Shared URL lacks a binding',
    why: 'A client that picks this binding reaches a server that speaks only the other.',
    fix: 'Give each binding its own URL, or serve all of them at the shared one.',
  }),
  'extended-card/unauthenticated': active('error', 'both', '§13.3; 0.3§7.10', {
    title: 'Extended card is open to all',
    why: 'Skills and details that were kept out of the public card can be read by anyone.',
    fix: 'Refuse GetExtendedAgentCard without credentials. The SDKs leave this check to the server around them.',
  }),
  'extended-card/not-configured-error': active('error', 'both', '§3.3.4; 0.3§8.2', {
    title: 'Declared extended card fails',
    why: 'Clients ask for it after each sign-in, and cannot tell a missing card from a broken server.',
    fix: 'Return the card or ExtendedAgentCardNotConfiguredError, or stop declaring it.',
  }),
} satisfies Rules;
