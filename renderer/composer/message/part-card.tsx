import { GripVertical, SlidersHorizontal, X } from 'lucide-react';
import { useState, type DragEvent, type KeyboardEvent, type ReactNode } from 'react';
import type { Json } from '../../../shared/json/json';
import { Badge, classes, IconButton } from '../../ui';
import common from '../composer.module.css';
import { valueAt } from '../draft/json-path';
import { textOf } from '../draft/params';
import { kindOf, PARTS } from '../draft/parts';
import { CODECS } from '../fields/codecs';
import { ParamField } from '../fields/param-field';
import styles from './message.module.css';
import { PART_BODIES } from './part-bodies';

const DRAGGED_PART = 'application/x-a2a-lens-part';
const STEPS: Record<string, number> = { ArrowUp: -1, ArrowDown: 1 };

interface PartCardProps {
  part: Json;
  index: number;
  /** The first text part is the box named "Message". */
  isMain: boolean;
  detailed: boolean;
  onDetail(): void;
  onMove(from: number, to: number): void;
  onRemove(): void;
}

export function PartCard({ part, index, isMain, detailed, onDetail, onMove, onRemove }: PartCardProps): ReactNode {
  const [targeted, setTargeted] = useState(false);
  const { title, Body } = PART_BODIES[kindOf(part) ?? 'unknown'];
  const path = [...PARTS, index];
  const name = `part ${index + 1}`;

  function step(event: KeyboardEvent): void {
    const by = STEPS[event.key];
    if (!by) return;
    event.preventDefault();
    onMove(index, index + by);
  }
  function claim(event: DragEvent): boolean {
    const isPart = event.dataTransfer.types.includes(DRAGGED_PART);
    if (isPart) event.preventDefault();
    return isPart;
  }

  return (
    <div
      role="group"
      aria-label={`Part ${index + 1}: ${title}`}
      className={classes(styles.part, isMain && styles.main, targeted && styles.targeted)}
      onDragOver={(event) => setTargeted(claim(event))}
      onDragLeave={() => setTargeted(false)}
      onDrop={(event) => {
        setTargeted(false);
        if (claim(event)) onMove(Number(event.dataTransfer.getData(DRAGGED_PART)), index);
      }}
    >
      <div className={styles.head}>
        <button
          type="button"
          draggable
          aria-label={`${title}: move ${name}`}
          title="Drag, or press the up and down arrows"
          className={styles.grip}
          onKeyDown={step}
          onDragStart={(event) => event.dataTransfer.setData(DRAGGED_PART, String(index))}
        >
          <GripVertical aria-hidden />
          {title}
        </button>
        <span className={classes('truncate', common.note)}>{textOf(valueAt(part, ['mediaType']))}</span>
        {valueAt(part, ['metadata']) !== undefined && <Badge>metadata</Badge>}
        <IconButton icon={SlidersHorizontal} label={`Details of ${name}`} aria-expanded={detailed} onClick={onDetail} />
        <IconButton icon={X} label={`Remove ${name}`} onClick={onRemove} />
      </div>
      <Body path={path} name={name} isMain={isMain} />
      {detailed && (
        <div className={styles.details}>
          <div className={common.columns}>
            <ParamField path={[...path, 'mediaType']} label="Media type" placeholder="text/plain" />
            <ParamField path={[...path, 'filename']} label="File name" codec={CODECS.text} />
          </div>
          <ParamField
            path={[...path, 'metadata']}
            label="Metadata"
            placeholder='{ "key": "value" }'
            codec={CODECS.json}
          />
        </div>
      )}
    </div>
  );
}
