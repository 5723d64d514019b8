import { ChevronRight } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { formatBytes, formatDuration } from '../../shared/format';
import { BINDING_LABELS, type Header } from '../../shared/protocol/wire';
import type { Content, ExchangeView } from '../../shared/recording/views';
import { RevealMask } from '../auth/reveal-mask';
import { ContentPreview } from '../previews/content-preview';
import { KeyValue, Notice, UntrustedText, type Tone } from '../ui';
import styles from './exchange-details.module.css';
import { ErrorDetails } from './inspector';
import shared from './recording.module.css';

type Pair = readonly [name: string, value: string | undefined];

interface ExchangeDetailsProps {
  recordingId: string;
  /** Whose secrets may be revealed. */
  agent: string;
  exchange: ExchangeView;
}

export function ExchangeDetails({ recordingId, agent, exchange }: ExchangeDetailsProps): ReactNode {
  const { request, response, trailers, failure, error, extensions, binding } = exchange;
  const tls = response?.tls;
  const word = binding === 'grpc' ? 'metadata' : 'headers';
  return (
    <div role="group" aria-label="Exchange" tabIndex={0} className="scroll">
      <Timing timing={exchange.timing} />
      {failure && (
        <Notice tone="danger" title={failure.code ?? failure.name} className={styles.failure}>
          <UntrustedText text={failure.message} />
        </Notice>
      )}
      {error && !failure && (
        <Section title="Error">
          <ErrorDetails error={error} />
        </Section>
      )}
      <Headers agent={agent} title={`Request ${word}`} headers={request.headers} />
      <Body title="Request body" recordingId={recordingId} content={exchange.requestBody} />
      <Headers agent={agent} title={`Response ${word}`} headers={response?.headers} />
      <Body title="Response body" recordingId={recordingId} content={exchange.responseBody} />
      <Headers agent={agent} title="Trailers" headers={trailers} />
      <Pairs
        title="Extensions"
        pairs={
          extensions.requested.length + extensions.activated.length === 0
            ? []
            : [
                ['Requested', extensions.requested.join(', ') || 'none'],
                ['Activated', extensions.activated.join(', ') || 'none'],
              ]
        }
      />
      <Pairs
        title="Push delivery"
        pairs={[
          ['Config', request.push?.configId],
          ['Authorization header', request.push?.authorization],
          ['Token header', request.push?.token],
          ['Verdict', request.push && (request.push.accepted ? 'accepted' : 'refused')],
        ]}
      />
      <Pairs
        agent={agent}
        title="Connection"
        pairs={[
          ['URL', request.url],
          ['From the card at', request.cardPointer],
          ['Protocol', binding && `${BINDING_LABELS[binding]} ${exchange.version ?? ''}`],
          ['Operation', exchange.operation],
          ['Tenant', request.tenant],
          ['Tried again because', request.retry],
          ['Request', request.edited ? 'edited by hand' : undefined],
          ['Remote address', response?.remoteAddress],
          ['Closed by', exchange.closedBy && { peer: 'the other side', user: 'this side' }[exchange.closedBy]],
          ['TLS', request.url.startsWith('http:') ? 'none' : undefined],
        ]}
      />
      {tls && (
        <Pairs
          title="TLS"
          pairs={[
            ['Not trusted', tls.problem],
            ['Protocol', tls.protocol],
            ['Cipher', tls.cipher],
            ['Subject', tls.subject],
            ['Other names', tls.altNames],
            ['Issuer', tls.issuer],
            ['Valid from', tls.validFrom],
            ['Valid to', tls.validTo],
            ['Fingerprint', tls.fingerprint],
          ]}
        />
      )}
    </div>
  );
}

function Section({ title, note, children }: { title: string; note?: ReactNode; children: ReactNode }): ReactNode {
  const [open, setOpen] = useState(true);
  return (
    <details open={open} className={styles.section} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <ChevronRight aria-hidden /> {title} <span className="muted">{note}</span>
      </summary>
      {open && <div className={styles.content}>{children}</div>}
    </details>
  );
}

interface PairsProps {
  title: string;
  pairs: readonly Pair[];
  /** Offers to reveal masks with this agent's secrets. */
  agent?: string;
  mono?: boolean;
  note?: ReactNode;
}

function Pairs({ title, pairs, agent, mono, note }: PairsProps): ReactNode {
  const cell = (value: string): ReactNode => (
    <>
      <UntrustedText text={value} /> {agent && <RevealMask address={agent} text={value} />}
    </>
  );
  const rows = pairs.flatMap(([name, value]) => (value === undefined ? [] : [[name, cell(value)] as const]));
  return (
    rows.length > 0 && (
      <Section title={title} note={note}>
        <KeyValue rows={rows} mono={mono} />
      </Section>
    )
  );
}

function Headers({ headers = [], ...rest }: { title: string; agent: string; headers?: Header[] }): ReactNode {
  return <Pairs {...rest} pairs={headers} note={headers.length} mono />;
}

function Body({ title, recordingId, content }: { title: string; recordingId: string; content: Content }): ReactNode {
  if (content.size === 0) return null;
  return (
    <Section title={title} note={formatBytes(content.size)}>
      <ContentPreview recordingId={recordingId} content={content} view="wire" compact />
    </Section>
  );
}

function Timing({ timing: { start, head, firstByte, end } }: { timing: ExchangeView['timing'] }): ReactNode {
  const marks: [string, Tone, number | undefined][] = [
    ['until headers', 'warning', head],
    ['until first byte', 'accent', firstByte],
    [firstByte === undefined ? 'until the end' : 'receiving', 'violet', end],
  ];
  const reached = marks.filter(([, , time]) => time !== undefined);
  const phases = reached.map(([label, tone, time], index) => ({
    label,
    tone,
    length: Math.max(0, time! - (reached[index - 1]?.[2] ?? start)),
  }));
  if (phases.length === 0) return null;
  return (
    <div className={styles.timing}>
      <div className={styles.phases}>
        {phases.map(({ label, tone, length }) => (
          <span key={label} data-tone={tone} style={{ flexGrow: length + 1 }} />
        ))}
      </div>
      <ul aria-label="Timing" className={shared.stats}>
        {phases.map(({ label, tone, length }) => (
          <li key={label} data-tone={tone}>
            {label} <b>{formatDuration(length)}</b>
          </li>
        ))}
      </ul>
    </div>
  );
}
