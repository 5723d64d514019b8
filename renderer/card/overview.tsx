import { Check, CircleAlert, CircleCheck, CircleX, Minus } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Card, Extension } from '../../shared/card/card';
import type { CardReport, CardView, ClientVerdict } from '../../shared/card/card-report';
import { describeRequirements, describeScheme } from '../../shared/card/describe-security';
import { formatCount } from '../../shared/format';
import { Slots } from '../app/registry';
import { Badge, Button, Notice, useNow } from '../ui';
import { Addresses } from './addresses';
import { cardExtensions } from './card-extensions';
import type { CardSection } from './open-card';
import { Chips, Facts, Said, Section, Some } from './parts';
import { Skills } from './skills';
import styles from './card.module.css';

interface OverviewProps {
  view: CardView;
  card: Card;
  report: CardReport;
  open(section: CardSection): void;
}

const RECENT = 24 * 3600 * 1000;

export function Overview({ view, card, report, open }: OverviewProps): ReactNode {
  const { agent, previous } = view;
  const now = useNow(undefined);
  const { streaming, pushNotifications, extendedAgentCard, extensions = [] } = card.capabilities;
  const errors = report.findings.filter(({ level }) => level === 'error');
  const goTo = (section: CardSection, label: string): ReactNode => (
    <Button size="small" onClick={() => open(section)}>
      {label}
    </Button>
  );
  return (
    <>
      {card.description && (
        <p className={styles.lead}>
          <Said text={card.description} />
        </p>
      )}
      {errors.length > 0 && (
        <Notice
          tone="danger"
          title={`This card has ${formatCount(errors.length, 'error')}`}
          actions={goTo('findings', 'Show findings')}
        >
          <Said text={errors[0]!.message} />
        </Notice>
      )}
      {previous && now - previous.changedAt < RECENT && (
        <Notice tone="accent" actions={goTo('changes', 'Show changes')}>
          {previous.unmoved ?? 'The card has changed since it was first read.'}
        </Notice>
      )}
      <ul aria-label="Who can use this card" className={styles.verdicts}>
        {report.clients.map((verdict) => (
          <Verdict key={verdict.version} {...verdict} />
        ))}
      </ul>
      <Addresses view={view} />
      <Skills address={agent.address} skills={card.skills} />
      <Section title="Capabilities">
        <ul className={styles.capabilities}>
          <Capability name="Streaming" on={streaming} />
          <Capability name="Push notifications" on={pushNotifications} />
          <Capability name="Extended card" on={extendedAgentCard} />
        </ul>
        <Facts
          of={{ Takes: <Chips of={card.defaultInputModes} mono />, Gives: <Chips of={card.defaultOutputModes} mono /> }}
        />
      </Section>
      {extensions.length > 0 && (
        <Section title="Extensions">
          <div className={styles.box}>
            <Some of={extensions}>{(extension, index) => <ExtensionRow key={index} {...extension} />}</Some>
          </div>
        </Section>
      )}
      <Section title="Security">
        <Security card={card} />
        <Slots of={cardExtensions.security} props={{ agent, card }} />
      </Section>
      <Slots of={cardExtensions.panels} props={{ agent, card }} />
    </>
  );
}

const USABLE = {
  yes: { tone: 'success', icon: CircleCheck, words: 'can use it' },
  partly: { tone: 'warning', icon: CircleAlert, words: 'may refuse it' },
  no: { tone: 'neutral', icon: CircleX, words: 'cannot use it' },
} as const;

function Verdict({ version, usable, reason }: ClientVerdict): ReactNode {
  const { tone, icon: Icon, words } = USABLE[usable];
  return (
    <li data-tone={tone}>
      <Icon aria-hidden />
      <strong>
        A {version} client {words}
      </strong>
      <span className="muted">
        <Said text={reason} />
      </span>
    </li>
  );
}

function Capability({ name, on }: { name: string; on: boolean | undefined }): ReactNode {
  return (
    <li data-tone={on ? 'success' : 'neutral'} className={on ? undefined : 'muted'}>
      {on ? <Check aria-hidden /> : <Minus aria-hidden />}
      {on ? name : `No ${name.toLowerCase()}`}
    </li>
  );
}

function ExtensionRow({ uri, required, description, params }: Extension): ReactNode {
  return (
    <div className={styles.item}>
      <div className="row">
        <code className="grow">
          <Said text={uri} />
        </code>
        {required && <Badge tone="warning">required</Badge>}
      </div>
      {description && (
        <p className="muted">
          <Said text={description} />
        </p>
      )}
      {params && (
        <details>
          <summary className="muted">Parameters</summary>
          <pre className={styles.bytes} tabIndex={0}>
            <Said text={JSON.stringify(params, null, 2)} most={50_000} />
          </pre>
        </details>
      )}
    </div>
  );
}

function Security({ card: { securityRequirements = [], securitySchemes = {} } }: { card: Card }): ReactNode {
  const schemes = Object.entries(securitySchemes);
  if (securityRequirements.length + schemes.length === 0) return null;
  const needs = securityRequirements.length > 0 ? describeRequirements(securityRequirements) : 'no sign-in';
  const offers = (
    <Some of={schemes}>
      {([name, scheme]) => (
        <p key={name}>
          <code className={styles.code}>
            <Said text={name} most={100} />
          </code>{' '}
          <Said text={describeScheme(scheme)} />
        </p>
      )}
    </Some>
  );
  return <Facts of={{ 'Calls need': <Said text={needs} />, Schemes: schemes.length > 0 && offers }} />;
}
