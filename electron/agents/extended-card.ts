import { CardFindings } from '../../shared/card/check-card';
import type { ExtendedCard } from '../../shared/card/card-report';
import { checkExtendedServing } from '../../shared/card/checks/check-serving';
import { Located } from '../../shared/card/located';
import { looksLikeCard } from '../../shared/card/parse-document';
import { normaliseCard } from '../../shared/card/read-card';
import { chooseEndpoint } from '../../shared/card/choose-endpoint';
import { parseJson } from '../../shared/json/json';
import type { Endpoint } from '../../shared/protocol/wire';
import { UserError } from '../../shared/user-error';
import type { Core } from '../engine/core';
import type { KeyOptions } from './card-keys';
import type { HeldCard } from './card-store';
import { askAgent, readReply, type FetchOptions } from './discover-card';
import { reportOn } from './inspect-card';

type Options = FetchOptions & KeyOptions;

/** Fetches the card that a signed-in client gets (§3.1.11), and checks it like the public one. */
export async function fetchExtendedCard(core: Core, held: HeldCard, options: Options = {}): Promise<ExtendedCard> {
  const agent = await core.agents.agentOf(held);
  // JSON over HTTP shows the card exactly as the agent wrote it.
  const endpoint =
    agent.endpoints.find(
      ({ binding, version }) => binding === 'jsonrpc' || (binding === 'rest' && version === '1.0'),
    ) ?? chooseEndpoint(agent);
  if (agent.generation === '0.2') return fetchByGet(core, held, endpoint, options);

  const { headers, auth, allowOrigins, signal } = options;
  const { binding, version } = endpoint;
  const { recordingId, exchange, outcome } = await core.calls.run(
    {
      agent: held.address,
      operation: 'GetExtendedAgentCard',
      params: '{}',
      binding,
      version,
      headers,
      auth,
      allowOrigins,
    },
    { kind: 'card', title: 'Extended card', signal },
  );
  const result = new Located(parseJson(await core.recorder.outcomeJson(recordingId, exchange))).get('result').object;
  if (!result || !looksLikeCard(result)) {
    const why = outcome.problem?.message ?? outcome.error?.message ?? 'The reply holds no card.';
    const refused = /^(Unauthenticated|PermissionDenied)Error$/.test(outcome.error?.name ?? '');
    throw new UserError(`The extended card could not be fetched. ${why}`, refused ? 'unauthorized' : 'no-card', {
      recordingId,
    });
  }
  // No card is published in the ProtoJSON of 0.3, so its names would be taken for mistakes.
  const text = JSON.stringify(version === '0.3' && binding !== 'jsonrpc' ? normaliseCard(result) : result, null, 2);
  const masked = text.includes('*'.repeat(8)) && !held.text.includes('*'.repeat(8));
  const report = await reportOn(core, held, text, { ...options, masked });

  const findings = new CardFindings(report.findings);
  const { items } = await core.recorder.exchanges(recordingId, 0, 100);
  checkExtendedServing(endpoint, items.at(-1)?.response?.headers ?? [], findings.report);
  return { ...report, findings: findings.list(), text, recordingId };
}

/** Before 0.3 the extended card was a plain document beside the agent's URL. */
async function fetchByGet(core: Core, held: HeldCard, endpoint: Endpoint, options: Options): Promise<ExtendedCard> {
  const url = new URL('../agent/authenticatedExtendedCard', endpoint.url.replace(/\/?$/, '/')).href;
  const writer = core.agents.record(held.address);
  const text = await readReply(core, await askAgent(core, writer, held.address, url, options), url, false);
  if (typeof text !== 'string') throw new UserError(text.message, text.code ?? 'no-card');
  return { ...(await reportOn(core, held, text, options)), text, recordingId: writer.id };
}
