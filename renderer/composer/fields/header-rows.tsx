import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { headerNameProblem, type Header } from '../../../shared/protocol/wire';
import { IconButton } from '../../ui';
import styles from '../composer.module.css';
import { TextField } from './text-field';

/** The last row is always blank: typing in it adds a header. */
export function HeaderRows({ headers, onChange }: { headers: Header[]; onChange(headers: Header[]): void }): ReactNode {
  const rows: Header[] = [...headers, ['', '']];
  const problems = headers.map(headerNameProblem);
  const set = (index: number, header: Header): void => onChange(headers.toSpliced(index, 1, header));
  return (
    <div className={styles.headerRows}>
      {rows.map(([name, value], index) => (
        <div key={index} className={styles.headerRow}>
          <TextField
            mono
            label={`Name of header ${index + 1}`}
            placeholder="Name"
            value={name}
            aria-invalid={!!problems[index]}
            onChange={(text) => set(index, [text, value])}
          />
          <TextField
            mono
            label={`Value of header ${index + 1}`}
            placeholder={name ? 'left out' : 'Value'}
            value={value}
            onChange={(text) => set(index, [name, text])}
          />
          {index < headers.length && (
            <IconButton
              icon={X}
              label={`Remove header ${index + 1}`}
              onClick={() => onChange(headers.toSpliced(index, 1))}
            />
          )}
          {problems[index] && <p className={styles.headerProblem}>{problems[index]}</p>}
        </div>
      ))}
    </div>
  );
}
