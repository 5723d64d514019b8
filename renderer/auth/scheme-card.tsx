import { Ellipsis } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { FixedCredential } from '../../shared/api/auth';
import type { Scheme } from '../../shared/auth/security';
import type { CredentialStatus, SignInStatus } from '../../shared/auth/sign-in';
import { host } from '../host/host';
import { Badge, Button, IconButton, KeyValue, Menu, Notice, Switch, UntrustedText, useAction, useNow } from '../ui';
import styles from './auth.module.css';
import { ClientCertificate } from './certificates';
import { withConsent } from './consent';
import { FixedFields } from './fields';
import { GRANT_LABELS, OAuthEditor, Waiting } from './oauth-editor';
import { kindLabel, missingScopes, stateOf } from './scheme-state';
import { fromNow, JwtClaims, SecretValue } from './token-details';
import { typedCredentials } from './typed-credentials';

interface SchemeProps {
  address: string;
  scheme: Scheme;
  /** The scopes that the chosen requirement asks of it. */
  scopes: string[];
  status: SignInStatus;
  /** Present for a credential given by hand, which the card does not keep on the page. */
  onDiscard?(): void;
}

function blankOf(scheme: Scheme): FixedCredential {
  if (scheme.type === 'apiKey') return { type: 'apiKey', in: scheme.in, name: scheme.name, value: '' };
  if (scheme.type === 'basic') return { type: 'basic', username: '', password: '' };
  return { type: 'bearer', token: '', scheme: scheme.type === 'bearer' ? scheme.scheme : undefined };
}

function Editor({
  address,
  scheme,
  scopes,
  saved,
  byHand,
  onDone,
  children,
}: Omit<SchemeProps, 'status'> & {
  saved?: CredentialStatus;
  byHand: boolean;
  onDone(): void;
  children: ReactNode;
}): ReactNode {
  const { id } = scheme;
  const settings = saved?.settings;
  const typed = typedCredentials(address);
  const [pasting, setPasting] = useState(settings?.type === 'bearer' || typed.has(id));
  const [draft, setDraft] = useState(
    typed.get(id) ??
      (settings?.type === scheme.type && settings.type !== 'oauth' && (byHand || settings.type === 'basic')
        ? settings
        : blankOf(scheme)),
  );
  const action = useAction();
  const change = (credential: FixedCredential): void => {
    typed.set(id, credential);
    setDraft(credential);
  };
  const switchWay = (): void => {
    typed.delete(id);
    setDraft(blankOf(scheme));
    setPasting(!pasting);
  };
  const toggle = scheme.type === 'oauth' && !byHand && (
    <Button variant="ghost" onClick={switchWay}>
      {pasting ? 'Use a flow' : 'Paste a token'}
    </Button>
  );
  if (scheme.type === 'oauth' && !pasting) {
    return (
      <OAuthEditor
        {...{ address, id, scopes, onDone }}
        flows={scheme.flows}
        saved={settings?.type === 'oauth' ? settings : undefined}
      >
        {toggle}
        {children}
      </OAuthEditor>
    );
  }
  return (
    <form
      className={styles.form}
      onSubmit={(event) => {
        event.preventDefault();
        action.run(() => host.engine.auth.save({ address, id, credential: draft }).then(onDone));
      }}
    >
      <FixedFields value={draft} onChange={change} placed={!byHand && scheme.type === 'apiKey' && scheme.name !== ''} />
      {action.failure}
      <div className={styles.line}>
        <Button type="submit" busy={action.busy}>
          Save
        </Button>
        {toggle}
        {children}
      </div>
    </form>
  );
}

function Saved({
  address,
  saved,
  onEdit,
  onDiscard,
}: {
  address: string;
  saved: CredentialStatus;
  onEdit(): void;
  onDiscard?(): void;
}): ReactNode {
  const { id, settings, expiresAt, renews, jwt } = saved;
  const [secret, setSecret] = useState<string>();
  const action = useAction();
  const now = useNow(expiresAt && 1000);
  const { auth } = host.engine;
  const oauth = settings.type === 'oauth' ? settings : undefined;
  const rows = [
    ['User', settings.type === 'basic' ? settings.username : undefined],
    ['Client', oauth?.clientId],
    ['Flow', oauth && GRANT_LABELS[oauth.grant]],
    ['Scopes', saved.grantedScope || oauth?.scopes.join(' ') || undefined],
    ['Expiry', expiresAt && `${fromNow(expiresAt, now)}${renews ? ', renews itself' : ''}`],
  ] as const;
  const renew = (): Promise<void> => withConsent(() => auth.renew({ address, id })).then(() => setSecret(undefined));
  return (
    <>
      {rows.some(([, value]) => value) && <KeyValue rows={rows} />}
      {jwt && <JwtClaims jwt={jwt} />}
      {secret !== undefined && <SecretValue value={secret} />}
      {action.failure}
      <div className={styles.line}>
        <Switch
          label="Use for calls"
          checked={saved.active}
          onChange={(active) => action.run(() => auth.setActive({ address, id, active }))}
        />
        <Button
          size="small"
          variant="ghost"
          className={styles.end}
          onClick={() =>
            action.run(async () => setSecret(secret === undefined ? await auth.reveal({ address, id }) : undefined))
          }
        >
          {secret === undefined ? 'Reveal' : 'Hide'}
        </Button>
        <Menu
          items={[
            ...(renews ? [{ label: 'Renew now', run: () => action.run(renew) }] : []),
            { label: 'Change', run: onEdit },
            {
              label: oauth ? 'Sign out' : 'Remove',
              danger: true,
              run: () => auth.remove({ address, id }).then(onDiscard),
            },
          ]}
        >
          <IconButton icon={Ellipsis} label={`More for ${id}`} />
        </Menu>
      </div>
    </>
  );
}

function CredentialBody({ address, scheme, scopes, status, onDiscard }: SchemeProps): ReactNode {
  const { id } = scheme;
  const saved = status.credentials.find((credential) => credential.id === id);
  const typed = typedCredentials(address);
  const [editing, setEditing] = useState(typed.has(id));
  const edit = (): void => setEditing(true);
  const done = (): void => {
    typed.delete(id);
    setEditing(false);
  };
  const failure = status.failure?.id === id && <Notice tone="danger">{status.failure.message}</Notice>;
  const missing = saved?.held ? missingScopes(saved, scopes) : [];
  const pending = status.pending?.id === id ? status.pending : undefined;
  const discard = (): void => void host.engine.auth.remove({ address, id }).then(done).then(onDiscard);

  if (saved?.held && !editing && !pending) {
    return (
      <>
        {failure}
        {missing.length > 0 && (
          <Notice
            tone="warning"
            actions={
              <Button size="small" onClick={edit}>
                Sign in again
              </Button>
            }
          >
            The token lacks {missing.join(', ')}.
          </Notice>
        )}
        <Saved {...{ address, saved, onDiscard }} onEdit={edit} />
      </>
    );
  }
  return (
    <>
      {pending && <Waiting address={address} pending={pending} />}
      {failure}
      <div hidden={pending !== undefined}>
        <Editor
          key={scopes.join(' ')}
          {...{ address, scheme, scopes, saved }}
          byHand={onDiscard !== undefined}
          onDone={done}
        >
          {(saved?.held || onDiscard) && (
            <Button variant="ghost" onClick={saved?.held ? done : discard}>
              {saved && !saved.held ? 'Remove' : 'Cancel'}
            </Button>
          )}
        </Editor>
      </div>
    </>
  );
}

export function SchemeCard(props: SchemeProps): ReactNode {
  const { address, scheme, scopes, status } = props;
  const state = stateOf(scheme, scopes, status);
  const kind = kindLabel(scheme);
  return (
    <section aria-label={scheme.id} className={styles.scheme}>
      <div className={styles.line}>
        <strong>
          <UntrustedText text={scheme.id} />
        </strong>
        <span className="muted">{kind.startsWith(scheme.id) ? kind.slice(scheme.id.length) : kind}</span>
        <Badge tone={state.tone} className={styles.end}>
          {state.label}
        </Badge>
      </div>
      {scheme.description && (
        <p className="muted">
          <UntrustedText text={scheme.description} />
        </p>
      )}
      {scheme.type === 'mtls' && <ClientCertificate address={address} status={status} />}
      {scheme.type === 'unknown' && (
        <p className="muted">The card does not say what kind of credential this is. Add it by hand.</p>
      )}
      {scheme.type !== 'mtls' && scheme.type !== 'unknown' && <CredentialBody {...props} />}
    </section>
  );
}
