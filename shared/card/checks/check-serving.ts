import { isLoopbackHost } from '../../hosts';
import { headerValue, type Endpoint, type Header } from '../../protocol/wire';
import type { Report } from '../../rules/finding';
import type { Served } from '../card-report';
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

/** Only HTTP+JSON fetches the extended card with a GET, which a cache might keep. */
export function checkExtendedServing({ url, binding, version }: Endpoint, headers: Header[], report: Report): void {
  if (binding !== 'rest' || version !== '1.0' || isLoopbackHost(new URL(url).hostname)) return;
  if (headerValue(headers, 'cache-control') === undefined) {
    report('extended-card/no-cache-headers', 'The extended card is served without Cache-Control.');
  }
}
