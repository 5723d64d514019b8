import { Pencil } from 'lucide-react';
import { useState, type FormEvent, type ReactNode } from 'react';
import { PASTED } from '../../shared/card/address';
import type { Overrides, Route } from '../../shared/card/agent';
import type { CardView, Served } from '../../shared/card/card-report';
import { endpointWarning } from '../../shared/card/endpoint-warning';
import { overridesToCardOrigin } from '../../shared/card/overrides';
import { BINDING_LABELS } from '../../shared/protocol/wire';
import { host } from '../host/host';
import { attempt, Badge, Button, IconButton, Notice, TextInput, useNow, WorkButton } from '../ui';
import { Said, Section, Some } from './parts';
import styles from './card.module.css';

const HALF_A_DAY = 12 * 3600 * 1000;

export function Addresses({ view: { agent, routes, served } }: { view: CardView }): ReactNode {
  const { address, overrides = {} } = agent;
  const save = (next: Overrides): Promise<void> => host.engine.agents.setOverrides({ address, overrides: next });
  const warning = agent.endpoints.map((endpoint) => endpointWarning(endpoint, served?.url)).find(Boolean);
  const toOrigin = served
    ? overridesToCardOrigin(
        routes.filter((route) => !route.overridden),
        served.url,
      )
    : {};
  const useOrigin = Object.keys(toOrigin).length > 0 && warning?.rule !== 'card/operation-url' && (
    <WorkButton variant={warning ? 'default' : 'link'} run={() => save({ ...overrides, ...toOrigin })}>
      Call {new URL(served!.url).host} instead
    </WorkButton>
  );
  return (
    <Section title="Addresses" aside={!warning && useOrigin}>
      <dl className={styles.facts}>
        <dt>Fetched from</dt>
        <dd>
          <code>
            <Said text={served?.url ?? (address.startsWith(PASTED) ? 'Pasted JSON' : address)} />
          </code>
          {served && <Caching served={served} />}
        </dd>
        <dt>Calls go to</dt>
        <dd className={styles.routes}>
          <Some of={routes} step={3}>
            {(route, index) => (
              <RouteRow
                key={index}
                route={route}
                onSave={(url) => {
                  const { [route.written]: _, ...others } = overrides;
                  return save(
                    url.trim() && url.trim() !== route.written ? { ...others, [route.written]: url } : others,
                  );
                }}
              />
            )}
          </Some>
        </dd>
      </dl>
      {warning && (
        <Notice tone="warning" actions={useOrigin}>
          {warning.message}
        </Notice>
      )}
    </Section>
  );
}

function Caching({ served: { cacheControl, etag, status, at, freshFor } }: { served: Served }): ReactNode {
  const now = Math.max(useNow(5000), at);
  const until = at + freshFor * 1000;
  const when = (time: number): string =>
    new Date(time).toLocaleString(undefined, {
      dateStyle: Math.abs(now - time) > HALF_A_DAY ? 'medium' : undefined,
      timeStyle: 'short',
    });
  const facts = [
    `${status === 304 ? 'Confirmed unchanged (304)' : 'Downloaded'} ${when(at)}`,
    cacheControl ? `Cache-Control: ${cacheControl}` : 'no Cache-Control',
    etag ? `ETag: ${etag}` : 'no ETag',
    cacheControl && (until > now ? `fresh until ${when(until)}` : 'asked again before the next call'),
  ];
  return (
    <p className={styles.fine}>
      <Said text={facts.filter(Boolean).join(' · ')} most={400} />
    </p>
  );
}

function RouteRow({ route, onSave }: { route: Route; onSave(url: string): Promise<void> }): ReactNode {
  const { endpoint, written, bindingName, versionName, tenant, overridden } = route;
  const [typed, setTyped] = useState<string>();
  const name = `${endpoint ? BINDING_LABELS[endpoint.binding] : bindingName} ${versionName}`;
  const submit = (event: FormEvent): void => {
    event.preventDefault();
    void attempt(() => onSave(typed!).then(() => setTyped(undefined)));
  };
  if (typed !== undefined) {
    return (
      <form className="row" onSubmit={submit} onKeyDown={(event) => event.key === 'Escape' && setTyped(undefined)}>
        <TextInput
          mono
          autoFocus
          aria-label={`URL for ${name}`}
          value={typed}
          onChange={(event) => setTyped(event.target.value)}
        />
        <Button type="submit" size="small">
          Save
        </Button>
        <Button variant="ghost" size="small" onClick={() => setTyped(undefined)}>
          Cancel
        </Button>
      </form>
    );
  }
  return (
    <div>
      <div className={styles.route}>
        <Badge>
          <Said text={name} most={24} />
        </Badge>
        <code>
          <Said text={endpoint?.url ?? (written || 'nowhere')} />
        </code>
        <IconButton icon={Pencil} label={`Change the URL for ${name}`} onClick={() => setTyped(endpoint?.url ?? '')} />
      </div>
      <p className={styles.fine}>
        {tenant && <Said text={`Tenant ${tenant}. `} most={100} />}
        {!endpoint &&
          (written ? 'This interface cannot be called. ' : 'The card gives no address. Enter one to call the agent.')}
        {endpoint && !endpoint.pointer && !overridden && 'A guess, since the card gives no usable address.'}
        {overridden && (
          <>
            Your override. The card says <Said text={written || 'nothing'} most={200} />.{' '}
            <WorkButton variant="link" run={() => onSave('')}>
              Remove override
            </WorkButton>
          </>
        )}
      </p>
    </div>
  );
}
