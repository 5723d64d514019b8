import type { ComparisonRow, ProbeResult } from '../../shared/conformance/check-report';
import type { Target } from './probe';

export const EQUIVALENCE = { rule: 'binding/not-equivalent', title: 'Every binding answers alike' } as const;

/** Tenants and versions may rightly differ, so only bindings within one of each are compared. */
function peersOf(target: Target, targets: readonly Target[]): Target[] {
  const { version, tenant, binding } = target.endpoint;
  return targets.filter(
    ({ endpoint }) => endpoint.version === version && endpoint.tenant === tenant && endpoint.binding !== binding,
  );
}

export function comparisonRows(targets: readonly Target[]): ComparisonRow[] {
  const requests = new Set(targets.flatMap(({ observations }) => [...observations.keys()]));
  return [...requests].map((request) => ({
    request,
    answers: Object.fromEntries(
      targets.flatMap(({ label, observations }) => {
        const seen = observations.get(request);
        return seen ? [[label, seen.answer]] : [];
      }),
    ),
    differs: targets.some((target) => disagreeing(request, target, peersOf(target, targets)).length > 0),
  }));
}

function disagreeing(request: string, { observations }: Target, peers: Target[]): Target[] {
  const own = observations.get(request)?.essence;
  return peers.filter((peer) => own && (peer.observations.get(request)?.essence ?? own) !== own);
}

/** A binding fails where no other binding answers as it does. */
export function judgeEquivalence(target: Target, targets: readonly Target[]): Partial<ProbeResult> {
  const peers = peersOf(target, targets);
  const shared = [...target.observations].flatMap(([request, own]) => {
    const asked = peers.filter(({ observations }) => observations.has(request));
    return asked.length > 0 ? { request, own, asked } : [];
  });
  if (shared.length === 0) {
    return { verdict: 'not-tested', message: target.blocked ?? 'No other binding of this version was checked.' };
  }
  const odd = shared.filter(({ request, asked }) => disagreeing(request, target, asked).length === asked.length);
  if (!odd[0]) return { verdict: 'passed' };
  const { request, own, asked } = odd[0];
  const others = asked
    .map(({ label, observations }) => `${observations.get(request)!.answer} on ${label}`)
    .join(' and ');
  const more =
    odd.length > 1 ? ` ${odd.length - 1} more ${odd.length > 2 ? 'requests differ' : 'request differs'}.` : '';
  const message = `${request}: ${own.answer} on ${target.label}, but ${others}.${more}`;
  return { verdict: 'failed', message, evidence: own.evidence };
}
