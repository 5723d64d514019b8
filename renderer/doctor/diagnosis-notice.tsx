import { Stethoscope, X } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Diagnosis } from '../../shared/doctor/diagnosis';
import { excerpt } from '../../shared/format';
import { Button, classes, IconButton, Notice, UntrustedText } from '../ui';
import styles from './doctor.module.css';

interface DiagnosisNoticeProps {
  diagnosis: Diagnosis;
  actions?: ReactNode;
  onDismiss?(): void;
}

/** The buttons come straight under the title, so that a small window shows them without scrolling. */
export function DiagnosisNotice({ diagnosis, actions, onDismiss }: DiagnosisNoticeProps): ReactNode {
  const { title, declared, observed, advice } = diagnosis;
  const said = (text: string): ReactNode => <UntrustedText text={excerpt(text, 500)} />;
  const [unfolded, setUnfolded] = useState(false);
  const folded = !!actions && !unfolded;
  return (
    <section aria-label="Likely cause" className={classes(styles.diagnosis, folded && styles.folded)}>
      <Notice tone="accent" icon={Stethoscope} title={said(title)}>
        {actions && (
          <div className={styles.remedies}>
            {actions}
            <Button
              variant="link"
              className={styles.unfold}
              aria-expanded={unfolded}
              onClick={() => setUnfolded(!unfolded)}
            >
              Evidence
            </Button>
          </div>
        )}
        <dl className={styles.comparison}>
          {declared && (
            <>
              <dt>Declared</dt>
              <dd>{said(declared)}</dd>
            </>
          )}
          <dt>Observed</dt>
          <dd>{said(observed)}</dd>
        </dl>
        {advice && <p className={classes('muted', styles.advice)}>{said(advice)}</p>}
      </Notice>
      {onDismiss && (
        <IconButton icon={X} label="Hide the likely cause" className={styles.dismiss} onClick={onDismiss} />
      )}
    </section>
  );
}
