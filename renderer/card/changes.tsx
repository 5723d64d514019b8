import { useEffect, useState, type FormEvent, type ReactNode } from 'react';
import type { PreviousCard } from '../../shared/card/card-report';
import type { CardChange } from '../../shared/card/diff-cards';
import { excerpt } from '../../shared/format';
import { messageOf } from '../../shared/user-error';
import { host } from '../host/host';
import { Badge, Button, Notice, Pending, TextInput, useAction } from '../ui';
import { Said, Section, Some } from './parts';
import styles from './card.module.css';

/** What a card is compared with: its own earlier text, which has `changedAt`, or another card. */
export interface Baseline extends Partial<PreviousCard> {
  name: string;
  text: string;
}

interface ChangesProps {
  baseline?: Baseline;
  diff?: [string, string];
  onCompare(other: Baseline | undefined): void;
}

export function Changes({ baseline, diff, onCompare }: ChangesProps): ReactNode {
  return (
    <>
      {baseline && diff ? (
        <Section
          title={baseline.changedAt ? `Changed, seen ${new Date(baseline.changedAt).toLocaleString()}` : 'Differences'}
          aside={
            !baseline.changedAt && (
              <Button variant="link" size="small" onClick={() => onCompare(undefined)}>
                Stop comparing
              </Button>
            )
          }
        >
          {baseline.unmoved && <Notice tone="warning">{baseline.unmoved}</Notice>}
          <ChangeList diff={diff} />
        </Section>
      ) : (
        <Section title="Changes">
          <p className="muted">The card has not changed since it was first read.</p>
        </Section>
      )}
      <CompareForm onCompare={onCompare} />
    </>
  );
}

const TONES = { added: 'success', removed: 'danger', changed: 'accent' } as const;

export function ChangeList({ diff }: { diff: [string, string] }): ReactNode {
  const [{ changes, error }, setResult] = useState<{ changes?: CardChange[]; error?: string }>({});
  // Not `usePull`, which would serialize both cards as its key at every render.
  useEffect(() => {
    let current = true;
    void host.engine.agents
      .compare({ before: diff[0], after: diff[1] })
      .then(
        (found) => ({ changes: found }),
        (failure) => ({ error: messageOf(failure) }),
      )
      .then((result) => current && setResult(result));
    return () => void (current = false);
  }, [diff]);
  if (!changes) return <Pending error={error} />;
  if (changes.length === 0) return <p className="muted">The two cards say the same.</p>;
  return (
    <div className={styles.box}>
      <Some of={changes}>
        {({ kind, pointer, before, after }) => (
          <div key={kind + pointer} className={styles.item}>
            <div className="row">
              <Badge tone={TONES[kind]}>{kind}</Badge>
              <code>
                <Said text={pointer} most={200} />
              </code>
            </div>
            {before && (
              <code className="muted">
                − <Said text={before} />
              </code>
            )}
            {after && (
              <code>
                + <Said text={after} />
              </code>
            )}
          </div>
        )}
      </Some>
    </div>
  );
}

function CompareForm({ onCompare }: Pick<ChangesProps, 'onCompare'>): ReactNode {
  const [address, setAddress] = useState('');
  const { run, busy, failure } = useAction();
  const submit = (event: FormEvent): void => {
    event.preventDefault();
    run(async () => onCompare({ name: excerpt(address, 60), text: await host.engine.agents.fetchCard({ address }) }));
  };
  return (
    <Section title="Compare with another card">
      <p className="muted">To see what a gateway rewrites, give the agent’s direct address.</p>
      <form className="row" onSubmit={submit}>
        <TextInput
          mono
          aria-label="Other card"
          placeholder="URL, file or JSON"
          value={address}
          onChange={(event) => setAddress(event.target.value)}
        />
        <Button type="submit" busy={busy}>
          Compare
        </Button>
      </form>
      {failure}
    </Section>
  );
}
