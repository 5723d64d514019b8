import { Check, ChevronDown, Search } from 'lucide-react';
import { Checkbox as RadixCheckbox, Select as RadixSelect, Switch as RadixSwitch } from 'radix-ui';
import { createContext, use, useId, type ComponentProps, type ReactNode } from 'react';
import { classes } from './classes';
import styles from './form.module.css';
import menu from './menu.module.css';

const FieldContext = createContext<{ id?: string; 'aria-describedby'?: string; 'aria-invalid'?: boolean }>({});

interface FieldProps {
  label: string;
  hint?: ReactNode;
  error?: string;
  className?: string;
  /** One TextInput, TextArea or Select, which takes its name and description from the field. */
  children: ReactNode;
}

export function Field({ label, hint, error, className, children }: FieldProps): ReactNode {
  const id = useId();
  const note = error || hint;
  return (
    <div className={classes(styles.field, className)}>
      <label htmlFor={id}>{label}</label>
      <FieldContext value={{ id, 'aria-describedby': note ? `${id}-note` : undefined, 'aria-invalid': !!error }}>
        {children}
      </FieldContext>
      {note && (
        <p id={`${id}-note`} className={error ? styles.error : styles.hint}>
          {note}
        </p>
      )}
    </div>
  );
}

// The text typed is the text sent, so nothing corrects it.
const VERBATIM = { spellCheck: false, autoComplete: 'off', autoCorrect: 'off', autoCapitalize: 'off' };

export function TextInput({ mono, className, ...rest }: ComponentProps<'input'> & { mono?: boolean }): ReactNode {
  return (
    <input
      {...VERBATIM}
      {...use(FieldContext)}
      className={classes(styles.input, mono && 'mono', className)}
      {...rest}
    />
  );
}

/** Grows with its text. */
export function TextArea({ mono, className, ...rest }: ComponentProps<'textarea'> & { mono?: boolean }): ReactNode {
  const names = classes(styles.input, styles.area, mono && 'mono', className);
  return <textarea {...VERBATIM} {...use(FieldContext)} className={names} {...rest} />;
}

export function SearchInput({ label, className, ...rest }: ComponentProps<'input'> & { label: string }): ReactNode {
  return (
    <span className={classes(styles.search, className)}>
      <Search aria-hidden />
      <TextInput type="search" aria-label={label} placeholder={label} {...rest} />
    </span>
  );
}

export interface SelectOption<Value extends string> {
  value: Value;
  label: ReactNode;
  /** Shown in the list only. */
  hint?: string;
  disabled?: boolean;
}

interface SelectProps<Value extends string> {
  /** The accessible name, when not inside a Field. */
  label?: string;
  value: Value;
  options: readonly SelectOption<Value>[];
  onChange(value: Value): void;
  size?: 'normal' | 'small';
  disabled?: boolean;
  className?: string;
}

export function Select<Value extends string>(props: SelectProps<Value>): ReactNode {
  const { label, value, options, onChange, size, disabled, className } = props;
  // Radix reserves the empty string, so values carry a prefix.
  return (
    <RadixSelect.Root
      value={`=${value}`}
      onValueChange={(next) => next && onChange(next.slice(1) as Value)}
      disabled={disabled}
    >
      <RadixSelect.Trigger
        {...use(FieldContext)}
        aria-label={label}
        className={classes(styles.select, size === 'small' && styles.small, className)}
      >
        <span className="truncate">
          <RadixSelect.Value />
        </span>
        <ChevronDown aria-hidden />
      </RadixSelect.Trigger>
      <RadixSelect.Portal>
        <RadixSelect.Content
          position="popper"
          sideOffset={4}
          collisionPadding={8}
          className={menu.menu}
          aria-label={label}
        >
          <RadixSelect.Viewport>
            {options.map((option) => (
              <RadixSelect.Item
                key={option.value}
                value={`=${option.value}`}
                disabled={option.disabled}
                className={menu.item}
              >
                <span className={menu.mark}>{option.value === value && <Check aria-hidden />}</span>
                <RadixSelect.ItemText>{option.label}</RadixSelect.ItemText>
                {option.hint && <span className={menu.hint}>{option.hint}</span>}
              </RadixSelect.Item>
            ))}
          </RadixSelect.Viewport>
        </RadixSelect.Content>
      </RadixSelect.Portal>
    </RadixSelect.Root>
  );
}

interface ToggleProps {
  label: ReactNode;
  /** Keeps the label for screen readers only. */
  hideLabel?: boolean;
  checked: boolean;
  onChange(checked: boolean): void;
  disabled?: boolean;
}

export function Checkbox({ label, hideLabel, onChange, ...rest }: ToggleProps): ReactNode {
  return (
    <label className={styles.toggle}>
      <RadixCheckbox.Root className={styles.checkbox} onCheckedChange={(next) => onChange(next === true)} {...rest}>
        <RadixCheckbox.Indicator asChild>
          <Check aria-hidden />
        </RadixCheckbox.Indicator>
      </RadixCheckbox.Root>
      <span className={classes(hideLabel && 'visually-hidden')}>{label}</span>
    </label>
  );
}

export function Switch({ label, hideLabel, onChange, ...rest }: ToggleProps): ReactNode {
  return (
    <label className={styles.toggle}>
      <RadixSwitch.Root className={styles.switch} onCheckedChange={onChange} {...rest}>
        <RadixSwitch.Thumb />
      </RadixSwitch.Root>
      <span className={classes(hideLabel && 'visually-hidden')}>{label}</span>
    </label>
  );
}
