import type { Report } from '../../rules/finding';
import type { Served } from '../card-report';
import { isLoopbackHost } from '../hosts';
import type { Generation } from '../read-interfaces';

export function checkServing(served: Served, generation: Generation, report: Report): void {
  if (served.legacyPath) {
    report('card/legacy-path', 'The card is at /.well-known/agent.json, but not at /.well-known/agent-card.json.');
  }
  // Nobody wants an agent under development to be cached.
  if (generation !== '1.0' || isLoopbackHost(new URL(served.url).hostname)) return;
  if (!/max-age=|no-cache|no-store/i.test(served.cacheControl ?? '')) {
    report('card/no-max-age', 'The card is served without Cache-Control: max-age.');
  }
  if (!served.etag) report('card/no-etag', 'The card is served without an ETag.');
}
