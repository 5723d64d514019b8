import { CornerDownLeft, Plus } from 'lucide-react';
import { useRef, useState, type ClipboardEvent, type ReactNode } from 'react';
import { flushSync } from 'react-dom';
import { excerpt } from '../../../shared/format';
import type { Json, JsonObject } from '../../../shared/json/json';
import { host } from '../../host/host';
import { attempt, Button, toast, UntrustedText } from '../../ui';
import { paramAt, textOf, withParam } from '../draft/params';
import { firstTextIndex, PARTS, partsOf, withMessageText, withPartMoved, withPartsAdded } from '../draft/parts';
import { ParamsForm } from '../fields/params-form';
import { focusMessage } from '../open-request';
import { useComposer } from '../use-composer';
import { attachFiles } from './attach-files';
import styles from './message.module.css';
import { PartCard } from './part-card';

const FIRST_EXAMPLES = 5;
const MOST_PARTS = 100;

export function MessageSection(): ReactNode {
  const composer = useComposer();
  const { draft, update } = composer;
  const list = useRef<HTMLDivElement>(null);
  const [detailed, setDetailed] = useState<number>();
  const parts = partsOf(draft);
  const main = firstTextIndex(draft);

  function changeThenFocus(change: () => void, index: number, selector: string): void {
    flushSync(change);
    list.current?.children[index]?.querySelector<HTMLElement>(selector)?.focus();
  }
  function add(part: JsonObject): void {
    changeThenFocus(() => update(withPartsAdded(draft, [part])), parts.length, 'textarea, input');
  }
  function move(from: number, to: number): void {
    setDetailed(undefined);
    changeThenFocus(() => update(withPartMoved(draft, from, to)), to, '[draggable]');
  }
  function remove(index: number, part: Json): void {
    setDetailed(undefined);
    const rest = withParam(draft, PARTS, parts.toSpliced(index, 1));
    changeThenFocus(() => update(rest), Math.max(0, index - 1), '[draggable]');
    const undo = (): void => update((latest) => withParam(latest, PARTS, partsOf(latest).toSpliced(index, 0, part)));
    toast(`Part ${index + 1} was removed.`, { undo });
  }
  function paste(event: ClipboardEvent): void {
    const { files, types } = event.clipboardData;
    // Office programs put a picture of the copied text on the clipboard as well.
    if (files.length === 0 || (types.includes('text/plain') && types.includes('text/html'))) return;
    event.preventDefault();
    void attachFiles(composer, [...files]);
  }
  const pick = (): Promise<void> =>
    attempt(async () => attachFiles(composer, await host.pickFiles({ multiple: true })));

  return (
    <ParamsForm>
      <div ref={list} className={styles.parts} onPaste={paste}>
        {parts.slice(0, MOST_PARTS).map((part, index) => (
          <PartCard
            key={index}
            part={part}
            index={index}
            isMain={index === main}
            detailed={detailed === index}
            onDetail={() => setDetailed(detailed === index ? undefined : index)}
            onMove={move}
            onRemove={() => remove(index, part)}
          />
        ))}
        {parts.length === 0 && (
          <p className="muted">This message has no parts. Add one, or send it empty on purpose.</p>
        )}
        {parts.length > MOST_PARTS && (
          <p className="muted">The other {parts.length - MOST_PARTS} parts are under JSON.</p>
        )}
      </div>
      <div className={styles.adders}>
        <Button icon={Plus} aria-label="Add text" onClick={() => add({ text: '' })}>
          Text
        </Button>
        <Button icon={Plus} aria-label="Add file" title="Or drop or paste one here" onClick={pick}>
          File
        </Button>
        <Button icon={Plus} aria-label="Add URL" onClick={() => add({ url: '' })}>
          URL
        </Button>
        <Button icon={Plus} aria-label="Add data" onClick={() => add({ data: {} })}>
          Data
        </Button>
      </div>
      {!composer.answering && <Examples />}
    </ParamsForm>
  );
}

function Examples(): ReactNode {
  const { agent, draft, tabId, update } = useComposer();
  const [all, setAll] = useState(false);
  const examples = agent?.examples ?? [];
  if (examples.length === 0) return null;

  function fill(example: string): void {
    const typed = textOf(paramAt(draft, [...PARTS, firstTextIndex(draft), 'text']));
    update(withMessageText(draft, example));
    focusMessage(tabId);
    if (typed.trim() && !examples.includes(typed)) {
      toast('The example replaced your text.', { undo: () => update((latest) => withMessageText(latest, typed)) });
    }
  }

  return (
    <div role="group" aria-label="Examples from the card" className={styles.examples}>
      <h2 className="caption">Examples from the card</h2>
      {(all ? examples : examples.slice(0, FIRST_EXAMPLES)).map((example) => (
        <button key={example} type="button" className={styles.example} onClick={() => fill(example)}>
          <span className="grow">
            <UntrustedText text={excerpt(example, 160)} />
          </span>
          <CornerDownLeft aria-hidden />
        </button>
      ))}
      {examples.length > FIRST_EXAMPLES && (
        <Button variant="ghost" size="small" onClick={() => setAll(!all)}>
          {all ? 'Show fewer' : `Show all ${examples.length}`}
        </Button>
      )}
    </div>
  );
}
