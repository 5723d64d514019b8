import type { ReactNode } from 'react';
import { enumNameOf, STATES } from '../../../shared/protocol/states';
import { Checkbox, Field, Select, stateLabel, TextInput } from '../../ui';
import { textOf } from '../draft/params';
import { CODECS } from '../fields/codecs';
import { ParamField, useParam } from '../fields/param-field';

const STATE_OPTIONS = [
  { value: '', label: 'Any state' },
  ...STATES.filter((state) => state !== 'unknown').map((state) => ({
    value: enumNameOf(state),
    label: stateLabel(state),
  })),
];

/** An instant as a datetime-local box wants it: the user's own clock, with no zone. */
function localTime(instant: string): string {
  const date = new Date(instant);
  if (Number.isNaN(date.getTime())) return '';
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

/** The filters of ListTasks (§3.1.4), for its form and for the task browser. */
export function TaskFilters(): ReactNode {
  const status = useParam(['status']);
  const after = useParam(['statusTimestampAfter']);
  const artifacts = useParam(['includeArtifacts']);
  const state = textOf(status.value);
  const isListed = STATE_OPTIONS.some(({ value }) => value === state);
  return (
    <>
      <Field label="State">
        <Select
          value={state}
          options={isListed ? STATE_OPTIONS : [...STATE_OPTIONS, { value: state, label: state }]}
          onChange={(value) => status.onChange(value || undefined)}
        />
      </Field>
      <ParamField path={['contextId']} label="Context id" placeholder="any" />
      <Field label="Changed since">
        <TextInput
          type="datetime-local"
          max="9999-12-31T23:59"
          defaultValue={localTime(textOf(after.value))}
          onChange={({ target }) => after.onChange(target.value ? new Date(target.value).toISOString() : undefined)}
        />
      </Field>
      <ParamField path={['pageSize']} label="Page size" placeholder="1 to 100" codec={CODECS.number} />
      <ParamField path={['historyLength']} label="History length" placeholder="default" codec={CODECS.number} />
      <Checkbox
        label="Include artifacts"
        checked={artifacts.value === true}
        onChange={(on) => artifacts.onChange(on || undefined)}
      />
    </>
  );
}
