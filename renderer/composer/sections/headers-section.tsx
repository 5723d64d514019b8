import type { ReactNode } from 'react';
import type { Header } from '../../../shared/protocol/wire';
import { Checkbox } from '../../ui';
import { composerExtensions } from '../composer-extensions';
import styles from '../composer.module.css';
import { HeaderRows } from '../fields/header-rows';
import { FieldGroup } from '../fields/params-form';
import { useComposer } from '../use-composer';

function LeaveOut({ name, label, help }: { name: string; label: string; help: string }): ReactNode {
  const { draft, update } = useComposer();
  const headers = draft.headers ?? [];
  const isIt = ([candidate]: Header): boolean => candidate.trim().toLowerCase() === name.toLowerCase();
  const others = headers.filter((header) => !isIt(header));
  return (
    <div>
      <Checkbox
        label={label}
        checked={headers.some((header) => isIt(header) && header[1] === '')}
        onChange={(on) => update({ headers: on ? [...others, [name, '']] : others })}
      />
      <p className={styles.underCheckbox}>{help}</p>
    </div>
  );
}

export function HeadersSection(): ReactNode {
  const composer = useComposer();
  const { draft, agent, update } = composer;
  return (
    <div className="scroll">
      <div className={styles.form}>
        <div className={styles.group}>
          <HeaderRows headers={draft.headers ?? []} onChange={(headers) => update({ headers })} />
          <p className={styles.note}>
            A header replaces the usual one of its name, and an empty value leaves that out. On gRPC these are metadata.
          </p>
          {composerExtensions.map(({ HeaderNote }, index) => HeaderNote && <HeaderNote key={index} {...composer} />)}
        </div>
        <FieldGroup title="Wrong on purpose">
          <LeaveOut
            name="A2A-Version"
            label="Leave out A2A-Version"
            help="The agent must then take the request for 0.3."
          />
          {agent?.extensions.some(({ required }) => required) && (
            <LeaveOut
              name="A2A-Extensions"
              label="Leave out A2A-Extensions"
              help="The card requires one, so the agent should refuse."
            />
          )}
        </FieldGroup>
      </div>
    </div>
  );
}
