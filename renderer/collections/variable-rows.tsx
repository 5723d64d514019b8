import { X } from 'lucide-react';
import { Fragment, type ReactNode } from 'react';
import type { VariableRow } from '../../shared/collections/settings-form';
import { IconButton, TextInput } from '../ui';
import styles from './settings.module.css';
import { VariableField } from './variable-field';

/** Typing in the blank last row adds a variable. */
export function VariableRows({
  rows,
  onChange,
}: {
  rows: VariableRow[];
  onChange(rows: VariableRow[]): void;
}): ReactNode {
  return (
    <div className={styles.variables}>
      {[...rows, ['', ''] satisfies VariableRow].map(([name, value], index) => (
        <Fragment key={index}>
          <TextInput
            mono
            aria-label={`Name of variable ${index + 1}`}
            placeholder="Name"
            value={name}
            onChange={({ target }) => onChange(rows.toSpliced(index, 1, [target.value, value]))}
          />
          <VariableField
            mono
            multiline
            label={`Value of variable ${index + 1}`}
            placeholder="Value"
            value={value}
            onChange={(text) => onChange(rows.toSpliced(index, 1, [name, text]))}
          />
          {index < rows.length && (
            <IconButton
              icon={X}
              label={`Remove variable ${index + 1}`}
              onClick={() => onChange(rows.toSpliced(index, 1))}
            />
          )}
        </Fragment>
      ))}
    </div>
  );
}
