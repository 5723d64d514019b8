import { Stethoscope, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Diagnosis } from '../../shared/doctor/diagnosis';
import { excerpt } from '../../shared/format';
import { IconButton, Notice, UntrustedText } from '../ui';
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
  return (
    <section aria-label="Likely cause" className={styles.diagnosis}>
      <Notice tone="accent" icon={Stethoscope} title={said(title)}>
        {actions && <div className={styles.remedies}>{actions}</div>}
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
        {advice && <p className="muted">{said(advice)}</p>}
      </Notice>
      {onDismiss && (
        <IconButton icon={X} label="Hide the likely cause" className={styles.dismiss} onClick={onDismiss} />
      )}
    </section>
  );
}
