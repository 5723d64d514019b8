import { Braces } from 'lucide-react';
import type { ReactNode } from 'react';
import { updateTab } from '../../app/tab-store';
import { Button, EmptyState } from '../../ui';
import styles from '../composer.module.css';
import { readParams } from '../draft/params';
import { useComposer } from '../use-composer';

/** The frame of a section whose fields edit the params, which they can only do while those parse. */
export function ParamsForm({ children }: { children: ReactNode }): ReactNode {
  const { draft, tabId } = useComposer();
  const { problem } = readParams(draft.params);
  if (problem) {
    const fix = <Button onClick={() => updateTab(tabId, { section: 'json' })}>Open the JSON</Button>;
    return (
      <EmptyState icon={Braces} tone="warning" title="The form cannot show this request" actions={fix}>
        {problem}
      </EmptyState>
    );
  }
  return (
    <div className="scroll">
      <div className={styles.form}>{children}</div>
    </div>
  );
}

export function FieldGroup({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <div role="group" aria-label={title} className={styles.group}>
      <h2 className="caption">{title}</h2>
      {children}
    </div>
  );
}
