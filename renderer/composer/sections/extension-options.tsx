import type { ReactNode } from 'react';
import { excerpt } from '../../../shared/format';
import { Badge, Checkbox, UntrustedText } from '../../ui';
import styles from '../composer.module.css';
import { CODECS } from '../fields/codecs';
import { ValueField } from '../fields/param-field';
import { FieldGroup } from '../fields/params-form';
import { useComposer } from '../use-composer';

export function ExtensionOptions(): ReactNode {
  const { draft, agent, update } = useComposer();
  const offered = agent?.extensions ?? [];
  const asked = draft.extensions ?? [];
  const isOffered = (uri: string): boolean => offered.some((extension) => extension.uri === uri);
  const ask = (uris: string[]): void => update({ extensions: uris.length > 0 ? uris : undefined });
  return (
    <FieldGroup title="Extensions">
      {offered.map(({ uri, required, description = '' }, index) => (
        <div key={index}>
          <Checkbox
            label={
              <code className={styles.uri}>
                <UntrustedText text={uri} />
              </code>
            }
            checked={required || asked.includes(uri)}
            disabled={required}
            onChange={(on) => ask(on ? [...asked, uri] : asked.filter((other) => other !== uri))}
          />
          <p className={styles.underCheckbox}>
            {required && <Badge tone="warning">required</Badge>} <UntrustedText text={excerpt(description)} />
          </p>
        </div>
      ))}
      <ValueField
        label={offered.length > 0 ? 'Other extensions to ask for' : 'Extensions to ask for'}
        placeholder="URI, URI, …"
        codec={CODECS.list}
        value={asked.filter((uri) => !isOffered(uri))}
        onChange={(others) => ask([...asked.filter(isOffered), ...((others ?? []) as string[])])}
      />
    </FieldGroup>
  );
}
