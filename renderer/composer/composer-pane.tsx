import { lazy, useState, type DragEvent, type ReactNode } from 'react';
import { sendsMessage } from '../../shared/protocol/wire';
import type { Overview } from '../../shared/recording/views';
import { updateTab } from '../app/tab-store';
import { Badge, Button, classes, ErrorBoundary, Notice, Tabs, toast } from '../ui';
import { composerExtensions, type ComposerSection } from './composer-extensions';
import styles from './composer.module.css';
import { type Draft } from './draft/draft';
import { attachFiles } from './message/attach-files';
import { MessageSection } from './message/message-section';
import { NextMessage } from './next-message';
import type { RequestData } from './request-data';
import { HeadersSection } from './sections/headers-section';
import { countOptions, OptionsSection } from './sections/options-section';
import { ParametersSection } from './sections/parameters-section';
import { WireSection } from './sections/wire-section';
import { useComposer } from './use-composer';

const JsonSection = lazy(() => import('./sections/json-section'));

function sectionsFor(draft: Draft): ComposerSection[] {
  const own: ComposerSection[] = [
    sendsMessage(draft.operation)
      ? { id: 'form', title: 'Message', order: 10, Component: MessageSection }
      : { id: 'form', title: 'Params', order: 10, Component: ParametersSection },
    { id: 'options', title: 'Options', order: 20, Component: OptionsSection, count: countOptions },
    {
      id: 'headers',
      title: 'Headers',
      order: 40,
      Component: HeadersSection,
      count: ({ headers = [] }) => headers.filter(([name]) => name).length,
    },
    { id: 'json', title: 'JSON', order: 50, Component: JsonSection },
    { id: 'wire', title: 'Raw', order: 60, Component: WireSection },
  ];
  return [...own, ...composerExtensions.flatMap(({ sections = [] }) => sections)].sort((a, b) => a.order - b.order);
}

export function ComposerPane({ data, overview }: { data: RequestData; overview?: Overview }): ReactNode {
  const composer = useComposer();
  const { draft, tabId, update } = composer;
  const [dropping, setDropping] = useState(false);
  const sections = sectionsFor(draft);
  const current = sections.find(({ id }) => id === data.section) ?? sections[0]!;
  const tabs = sections.map(({ id, title, count }) => {
    const shown = count?.(draft) ?? 0;
    return { id, label: title, badge: shown > 0 && <Badge className={styles.count}>{shown}</Badge> };
  });

  /** Files dropped here are for the message, not for the window to open. */
  function claim(event: DragEvent): boolean {
    if (!sendsMessage(draft.operation) || !event.dataTransfer.types.includes('Files')) return false;
    event.preventDefault();
    event.stopPropagation();
    return true;
  }

  function discardWire(): void {
    update({ wire: undefined });
    toast('Your edits to the raw request were discarded.', { undo: () => update({ wire: draft.wire }) });
  }

  return (
    <section
      aria-label="Composer"
      className={classes('fill', styles.pane, dropping && styles.dropping)}
      onDragEnter={claim}
      onDragOver={(event) => setDropping(claim(event))}
      onDragLeave={() => setDropping(false)}
      onDrop={(event) => {
        setDropping(false);
        if (claim(event)) void attachFiles(composer, [...event.dataTransfer.files]);
      }}
    >
      <Tabs label="Request" tabs={tabs} value={current.id} onChange={(section) => updateTab(tabId, { section })}>
        <div className={styles.banners}>
          {draft.wire ? (
            <Notice tone="violet" title="Edited by hand">
              The raw request is sent as it is, and the form is not used.{' '}
              <Button variant="link" onClick={discardWire}>
                Discard edits
              </Button>
            </Notice>
          ) : (
            sendsMessage(draft.operation) && <NextMessage data={data} overview={overview} />
          )}
        </div>
        <ErrorBoundary key={current.id}>
          <current.Component {...composer} />
        </ErrorBoundary>
      </Tabs>
    </section>
  );
}
