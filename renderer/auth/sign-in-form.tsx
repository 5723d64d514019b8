import { Plus } from 'lucide-react';
import { useId, useMemo, useState, type ReactNode } from 'react';
import { readSecurity, type Requirement, type Scheme, type Security } from '../../shared/auth/security';
import { NO_KEYCHAIN, type SignInStatus } from '../../shared/auth/sign-in';
import { useAgent } from '../app/agent-store';
import { host } from '../host/host';
import { openRecordingTab } from '../recording/open-recording';
import { attempt, Badge, Button, Field, Menu, Notice, Pending, Select, usePull } from '../ui';
import styles from './auth.module.css';
import { NetworkSettings } from './network-settings';
import { SchemeCard } from './scheme-card';
import { kindLabel, schemeOf, stateOf } from './scheme-state';
import { typedCredentials } from './typed-credentials';

export interface SignInFormProps {
  address: string;
  /** Scopes that the agent asked for in a refusal. */
  scopes?: string[];
  /** Starts with the certificates in view. */
  network?: boolean;
}

const BY_HAND: Scheme[] = [
  { id: 'Bearer token', type: 'bearer', scheme: 'Bearer' },
  { id: 'API key', type: 'apiKey', in: 'header', name: '' },
  { id: 'Basic', type: 'basic' },
  { id: 'OAuth 2', type: 'oauth', openId: false, flows: [] },
];

function waysOf({ schemes, alternatives, skills }: Security, skill: string): Requirement[] {
  if (skill) return skills[Number(skill)]?.alternatives ?? [];
  const unrequired = schemes.filter(({ id }) => !alternatives.flat().some((entry) => entry.id === id));
  return [...alternatives, ...unrequired.map(({ id }) => [{ id, scopes: [] }])];
}

function Form({ address, scopes: asked = [], network, status }: SignInFormProps & { status: SignInStatus }): ReactNode {
  const card = useAgent(address)?.card;
  const security = useMemo(() => readSecurity(card ?? '{}'), [card]);
  const [skill, setSkill] = useState('');
  const [picked, setPicked] = useState<number>();
  const [added, setAdded] = useState(() =>
    [...typedCredentials(address)]
      .filter(([id]) => !security.schemes.some((scheme) => scheme.id === id))
      .map(([id, settings]) => schemeOf({ id, settings })),
  );
  const group = useId();

  const declared = (id: string): Scheme | undefined => security.schemes.find((scheme) => scheme.id === id);
  const schemeFor = (id: string): Scheme => declared(id) ?? { id, type: 'unknown' };
  const isReady = (way: Requirement): boolean =>
    way.length > 0 && way.every(({ id, scopes }) => stateOf(schemeFor(id), scopes, status).tone === 'success');
  const ways = waysOf(security, skill);
  const [initial] = useState(() => Math.max(0, ways.findIndex(isReady)));
  const chosen = picked ?? initial;
  const required = (ways[chosen] ?? []).map(({ id, scopes }) => ({ scheme: schemeFor(id), scopes }));
  // Whatever is saved stays in view, because it may still be sent.
  const others = [
    ...added.filter(({ id }) => !status.credentials.some((saved) => saved.id === id)),
    ...status.credentials.map((saved) => declared(saved.id) ?? schemeOf(saved)),
  ]
    .filter(({ id }) => !required.some(({ scheme }) => scheme.id === id))
    .map((scheme) => ({ scheme, scopes: [] }));
  const shown = [...required, ...others];

  function add(kind: Scheme): void {
    let id = kind.id;
    for (let number = 2; declared(id) || shown.some(({ scheme }) => scheme.id === id); number++)
      id = `${kind.id} (${number})`;
    setAdded([...added, { ...kind, id }]);
  }

  return (
    <div className={styles.form}>
      {status.insecure && (
        <Notice
          tone="warning"
          title="Certificates are not checked"
          actions={
            <Button
              size="small"
              onClick={() => attempt(() => host.engine.auth.setInsecure({ address, insecure: false }))}
            >
              Check them
            </Button>
          }
        >
          Anyone between you and this agent can read and change the traffic.
        </Notice>
      )}
      {security.skills.length > 0 && (
        <Field label="Sign in for">
          <Select
            value={skill}
            options={[
              { value: '', label: 'The whole agent' },
              ...security.skills.map(({ name }, index) => ({ value: String(index), label: `Skill: ${name}` })),
            ]}
            onChange={(value) => {
              setSkill(value);
              setPicked(0);
            }}
          />
        </Field>
      )}
      {ways.length > 1 && (
        <div role="radiogroup" aria-labelledby={group} className={styles.ways}>
          <span id={group} className="muted">
            Any one of these
          </span>
          {ways.map((way, index) => (
            <label key={index}>
              <input type="radio" name={group} checked={index === chosen} onChange={() => setPicked(index)} />
              <span className="grow">
                {way.map(({ id }) => id).join(' + ') || 'No sign-in'}{' '}
                <span className="muted">{way.map(({ id }) => kindLabel(schemeFor(id))).join(' + ')}</span>
              </span>
              {isReady(way) && <Badge tone="success">ready</Badge>}
            </label>
          ))}
        </div>
      )}
      {ways.length === 0 && shown.length === 0 && (
        <p className="muted">
          {card
            ? 'The card asks for no sign-in. If the agent wants a credential anyway, add it by hand.'
            : 'There is no card yet to say what this agent wants. Add a credential by hand.'}
        </p>
      )}
      {shown.map(({ scheme, scopes }) => (
        <SchemeCard
          key={scheme.id}
          {...{ address, scheme, status }}
          scopes={[...new Set([...scopes, ...asked])]}
          onDiscard={declared(scheme.id) ? undefined : () => setAdded(added.filter(({ id }) => id !== scheme.id))}
        />
      ))}
      {status.storage === 'memory' && <Notice>{NO_KEYCHAIN}</Notice>}
      <div className={styles.line}>
        <Menu items={BY_HAND.map((kind) => ({ label: kind.id, run: () => add(kind) }))}>
          <Button size="small" icon={Plus}>
            Add by hand
          </Button>
        </Menu>
        {status.recordingId && (
          <Button
            size="small"
            variant="ghost"
            onClick={() => openRecordingTab(status.recordingId!, { title: 'Sign-in' })}
          >
            Show the token exchange
          </Button>
        )}
        {status.storage === 'keychain' && <span className={`${styles.end} muted`}>Kept with the system keychain</span>}
      </div>
      <NetworkSettings
        {...{ address, status }}
        open={network}
        withClientCertificate={!shown.some(({ scheme }) => scheme.type === 'mtls')}
      />
    </div>
  );
}

/** An agent's sign-in, built from its card. What is saved here goes with every request to that agent. */
export function SignInForm(props: SignInFormProps): ReactNode {
  const { address } = props;
  const { data, error } = usePull(address, () => host.engine.auth.status({ address }), {
    on: { authChanged: (change) => change.address === address },
  });
  return data ? <Form key={address} {...props} status={data} /> : <Pending error={error} />;
}
