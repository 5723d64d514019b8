import { Download, Undo2 } from 'lucide-react';
import { useMemo, type ReactNode } from 'react';
import type { CardFinding } from '../../shared/card/card-report';
import { comparable } from '../../shared/card/diff-cards';
import { parseJson } from '../../shared/json/json';
import { CodeEditor, type EditorMarker } from '../editor/code-editor';
import { DiffView } from '../editor/diff-view';
import { host } from '../host/host';
import { attempt, Badge, Button, CopyButton, IconButton, Notice } from '../ui';
import styles from './card.module.css';

const MOST_MARKERS = 500;

/** A card that its author laid out stays as it is. One served on a single line is indented. */
function layOut(text: string): string {
  return text.trim().includes('\n') ? text : JSON.stringify(parseJson(text), null, 2);
}

interface SourceProps {
  source: string;
  draft?: string;
  /** Why the edit cannot be checked. */
  error?: string;
  findings: CardFinding[];
  reveal?: { pointer: string };
  onChange(draft: string | undefined): void;
}

export function SourcePane({ source, draft, error, findings, reveal, onChange }: SourceProps): ReactNode {
  const original = useMemo(() => layOut(source), [source]);
  const text = draft ?? original;
  const edited = draft !== undefined;
  const markers = useMemo(
    (): EditorMarker[] =>
      findings
        .flatMap(({ pointer, alsoAt = [], level, message, rule }) =>
          [pointer, ...alsoAt].filter(Boolean).map((at) => ({ pointer: at, level, message: `${message} (${rule})` })),
        )
        .slice(0, MOST_MARKERS),
    [findings],
  );
  return (
    <section aria-label="Source" className="fill">
      <div className={styles.paneBar}>
        <h2 className="caption">Source</h2>
        {edited && (
          <Badge
            tone="accent"
            title="The page and its findings follow your edit. Calls still use the agent’s own card."
          >
            edited copy
          </Badge>
        )}
        <span className="grow" />
        {edited && (
          <Button variant="ghost" size="small" icon={Undo2} onClick={() => onChange(undefined)}>
            Revert
          </Button>
        )}
        <CopyButton text={text} label="Copy the source" />
        <IconButton
          icon={Download}
          label="Save the source"
          onClick={() => attempt(() => host.saveFile({ name: 'agent-card.json', content: text }))}
        />
      </div>
      <div className="fill">
        <CodeEditor
          label="Card source"
          value={text}
          markers={markers}
          reveal={reveal}
          onChange={(value) => onChange(value === original ? undefined : value)}
        />
      </div>
      {error && (
        <Notice tone="warning" className={styles.paneNotice}>
          {error}
        </Notice>
      )}
    </section>
  );
}

export function DiffPane({ diff, title }: { diff: [string, string]; title: string }): ReactNode {
  const [before, after] = useMemo(() => comparable(...diff), [diff]);
  return (
    <section aria-label="Diff" className="fill">
      <div className={styles.paneBar}>
        <h2 className="muted truncate">{title}</h2>
      </div>
      <div className="fill">
        <DiffView label="Card differences" before={before} after={after} />
      </div>
    </section>
  );
}
