import type { ReactNode } from 'react';
import type { Json } from '../../../shared/json/json';
import { Field } from '../../ui';
import type { Path } from '../draft/json-path';
import { paramAt, withParam } from '../draft/params';
import { useComposer } from '../use-composer';
import { CODECS, type Codec } from './codecs';
import { TextField } from './text-field';
import { useTypedText } from './use-typed-text';

export interface Binding {
  value: Json | undefined;
  onChange(value: Json | undefined): void;
}

export function useParam(path: Path): Binding {
  const { draft, update } = useComposer();
  return { value: paramAt(draft, path), onChange: (value) => update((latest) => withParam(latest, path, value)) };
}

interface Labelling {
  label: string;
  hint?: string;
  placeholder?: string;
  codec?: Codec;
}

export function ValueField({
  label,
  hint,
  placeholder,
  codec = CODECS.id,
  value,
  onChange,
}: Labelling & Binding): ReactNode {
  const text = useTypedText(codec, value, onChange);
  return (
    <Field label={label} hint={hint} error={codec.problem?.(text.value)}>
      <TextField mono label={label} placeholder={placeholder} multiline={codec.multiline} {...text} />
    </Field>
  );
}

/** A labelled box for one member of the params. */
export function ParamField({ path, ...labelling }: Labelling & { path: Path }): ReactNode {
  return <ValueField {...labelling} {...useParam(path)} />;
}
