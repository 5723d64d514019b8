import type { ChangeEvent, ReactNode } from 'react';
import { TextArea, TextInput } from '../../ui';
import { composerExtensions, type TextFieldProps } from '../composer-extensions';

export function PlainTextField({ label, multiline, onChange, ...rest }: TextFieldProps): ReactNode {
  const Control = multiline ? TextArea : TextInput;
  const change = (event: ChangeEvent<HTMLInputElement | HTMLTextAreaElement>): void => onChange(event.target.value);
  return <Control aria-label={label} onChange={change} {...rest} />;
}

/** Every text box of the composer is one of these, so one feature can teach them all about variables. */
export function TextField(props: TextFieldProps): ReactNode {
  const Supplied = composerExtensions.find((extension) => extension.TextField)?.TextField ?? PlainTextField;
  return <Supplied {...props} />;
}
