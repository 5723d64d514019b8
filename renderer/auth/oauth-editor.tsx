import { ExternalLink } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { GRANTS, type Grant, type OAuthCredential, type OAuthEndpoints } from '../../shared/auth/credential';
import { consentReason } from '../../shared/auth/origins';
import type { Flow } from '../../shared/auth/security';
import type { PendingSignIn } from '../../shared/auth/sign-in';
import { httpUrl } from '../../shared/hosts';
import { host } from '../host/host';
import { attempt, Button, Checkbox, CopyButton, Field, Notice, Select, UntrustedText, useAction } from '../ui';
import styles from './auth.module.css';
import { withConsent } from './consent';
import { PlainField, SecretField } from './fields';

export const GRANT_LABELS: Record<Grant, string> = {
  authorizationCode: 'Authorization code',
  clientCredentials: 'Client credentials',
  deviceCode: 'Device code',
};

const ENDPOINT_FIELDS: [keyof OAuthEndpoints, string, Grant?][] = [
  ['discoveryUrl', 'Discovery URL'],
  ['authorizationUrl', 'Authorization URL', 'authorizationCode'],
  ['deviceAuthorizationUrl', 'Device authorization URL', 'deviceCode'],
  ['tokenUrl', 'Token URL'],
];

const ANY_FLOW: Flow[] = GRANTS.map((grant) => ({ grant, endpoints: {}, scopes: {} }));

interface OAuthEditorProps {
  address: string;
  id: string;
  /** Empty when the card names none that Lens can use. */
  flows: Flow[];
  scopes: string[];
  saved?: OAuthCredential;
  onDone(): void;
  /** Further buttons. */
  children?: ReactNode;
}

export function OAuthEditor({
  address,
  id,
  flows: declared,
  scopes: wanted,
  saved,
  onDone,
  children,
}: OAuthEditorProps): ReactNode {
  const flows = declared.length > 0 ? declared : ANY_FLOW;
  const [draft, setDraft] = useState<OAuthCredential>(
    saved ?? { type: 'oauth', grant: flows[0]!.grant, clientId: '', scopes: [], ...flows[0]!.endpoints },
  );
  const [scopeText, setScopeText] = useState([...new Set([...(saved?.scopes ?? []), ...wanted])].join(' '));
  const action = useAction();
  const change = (patch: Partial<OAuthCredential>): void => setDraft({ ...draft, ...patch });
  const flowOf = (grant: Grant): Flow | undefined => flows.find((flow) => flow.grant === grant);
  const scopes: string[] = scopeText.match(/\S+/g) ?? [];
  const offered = Object.entries(flowOf(draft.grant)?.scopes ?? {});
  const provider = httpUrl(draft.tokenUrl || draft.discoveryUrl);

  async function signIn(): Promise<void> {
    // The button names this origin, so pressing it is the user's consent. Any other is asked about.
    if (provider && consentReason(address, provider, []))
      await host.engine.auth.allowOrigin({ address, origin: provider.origin, allowed: true });
    const pending = await withConsent(() => host.engine.auth.signIn({ address, id, credential: { ...draft, scopes } }));
    onDone();
    if (pending && !pending.userCode) await host.openLink(pending.url);
  }

  return (
    <form
      className={styles.form}
      onSubmit={(event) => {
        event.preventDefault();
        action.run(signIn);
      }}
    >
      {flows.length > 1 && (
        <Field label="Flow">
          <Select
            value={draft.grant}
            options={flows.map(({ grant }) => ({ value: grant, label: GRANT_LABELS[grant] }))}
            onChange={(grant) => change({ grant, ...flowOf(grant)?.endpoints })}
          />
        </Field>
      )}
      <div className={styles.fields}>
        <PlainField label="Client ID" value={draft.clientId} onChange={(clientId) => change({ clientId })} />
        <SecretField
          label="Client secret"
          value={draft.clientSecret}
          placeholder={saved?.clientSecret === '' ? 'As before' : draft.grant === 'clientCredentials' ? '' : 'Optional'}
          onChange={(clientSecret) => change({ clientSecret })}
        />
      </div>
      <PlainField label="Scopes" value={scopeText} placeholder="Separated by spaces" onChange={setScopeText} />
      {offered.length > 0 && (
        <div role="group" aria-label="Offered by the card" className={`${styles.line} ${styles.scopes}`}>
          {offered.map(([name, description]) => (
            <Checkbox
              key={name}
              label={<span title={description}>{name}</span>}
              checked={scopes.includes(name)}
              onChange={(on) =>
                setScopeText([...scopes.filter((scope) => scope !== name), ...(on ? [name] : [])].join(' '))
              }
            />
          ))}
        </div>
      )}
      <details className={styles.more} open={declared.length === 0 || undefined}>
        <summary>Endpoints and more</summary>
        <div className={styles.form}>
          {ENDPOINT_FIELDS.filter(([, , grant = draft.grant]) => grant === draft.grant).map(([name, label]) => (
            <PlainField
              key={name}
              label={label}
              value={draft[name]}
              placeholder={
                name === 'discoveryUrl'
                  ? 'https://…/.well-known/openid-configuration'
                  : draft.discoveryUrl && 'From discovery'
              }
              onChange={(url) => change({ [name]: url.trim() })}
            />
          ))}
          <div className={styles.fields}>
            <PlainField
              label="Audience"
              placeholder="Optional"
              value={draft.audience}
              onChange={(audience) => change({ audience })}
            />
            {draft.grant === 'authorizationCode' && (
              <PlainField
                label="Redirect port"
                placeholder="Any free port"
                hint={`Register http://127.0.0.1${draft.redirectPort ? `:${draft.redirectPort}` : ''}/callback`}
                value={draft.redirectPort?.toString()}
                onChange={(port) =>
                  change({ redirectPort: Math.min(Number(port.replace(/\D/g, '')), 65535) || undefined })
                }
              />
            )}
          </div>
        </div>
      </details>
      {provider?.protocol === 'http:' && address.startsWith('https:') && (
        <Notice tone="warning">
          {provider.origin} is not encrypted. Anyone on the way can read the secret and the tokens.
        </Notice>
      )}
      {action.failure}
      <div className={styles.line}>
        <Button type="submit" busy={action.busy} icon={draft.grant === 'authorizationCode' ? ExternalLink : undefined}>
          {provider ? `Sign in at ${provider.host}` : 'Sign in'}
        </Button>
        {children}
      </div>
    </form>
  );
}

export function Waiting({ address, pending }: { address: string; pending: PendingSignIn }): ReactNode {
  const { url, userCode, redirectUri } = pending;
  return (
    <Notice
      tone="accent"
      title={userCode ? `Confirm this code at ${new URL(url).host}` : 'Continue in your browser'}
      actions={
        <>
          <Button size="small" icon={ExternalLink} onClick={() => attempt(() => host.openLink(url))}>
            {userCode ? 'Open the page' : 'Open again'}
          </Button>
          <CopyButton text={url}>Copy link</CopyButton>
          <Button
            size="small"
            variant="ghost"
            onClick={() => attempt(() => host.engine.auth.cancelSignIn({ address }))}
          >
            Cancel
          </Button>
        </>
      }
    >
      {userCode ? (
        <output aria-label="Device code" className={`${styles.code} mono`}>
          <UntrustedText text={userCode} />
        </output>
      ) : (
        `The provider has to accept the redirect to ${redirectUri}.`
      )}
    </Notice>
  );
}
