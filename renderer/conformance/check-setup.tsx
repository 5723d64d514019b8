import { Grid3x3, Play } from 'lucide-react';
import { useId, type ReactNode } from 'react';
import type { Prompts } from '../../shared/api/conformance';
import type { Agent } from '../../shared/card/agent';
import { DEFAULT_PROMPT, WHAT_A_CHECK_DOES, type Scope } from '../../shared/conformance/check-report';
import { interfaceLabel } from '../../shared/protocol/wire';
import { updateTab, type Tab } from '../app/tab-store';
import { host } from '../host/host';
import { Button, Checkbox, Field, KeyValue, Notice, TextInput, UntrustedText, usePull } from '../ui';
import styles from './conformance.module.css';
import type { CheckTabData } from './open-check';
import { noteAttempt, startCheck, useAttempts } from './start-check';

const PROMPT_FIELDS: { name: keyof Prompts; label: string; hint: string; placeholder?: string }[] = [
  {
    name: 'ordinary',
    label: 'Ordinary message',
    hint: 'Sent most often. Short answer, no side effects.',
    placeholder: DEFAULT_PROMPT,
  },
  { name: 'long', label: 'Starts a long task', hint: 'Ten seconds or more. For streams, cancel and push.' },
  { name: 'input', label: 'Makes it ask for input', hint: 'For messages that continue a task.' },
  { name: 'auth', label: 'Makes it ask for authorization', hint: 'For tasks in auth-required.' },
];
const MOST_SUGGESTED = 30;

interface Props {
  tab: Tab<CheckTabData>;
  agent: Agent | undefined;
  children: ReactNode;
}

/** Says what the check will do, and takes what only the user knows. */
export function CheckSetup({ tab, agent, children }: Props): ReactNode {
  const { address, patient = false } = tab.data;
  const examples = useId();
  const known = usePull(address, () => host.engine.conformance.knownPrompts({ agent: address })).data;
  const prompts = { ...known, ...tab.data.prompts };
  const otherIdentity = useAttempts((all) => all[address]?.otherIdentity ?? '');
  const update = (changes: Partial<CheckTabData>): void => updateTab<CheckTabData>(tab.id, changes);
  const start = (scope: Scope): void => {
    update({ prompts });
    void startCheck(tab.id, { ...tab.data, scope, prompts });
  };
  const urls = [...new Set(agent?.endpoints.map(({ url }) => url))];
  const namesAt = (url: string): string =>
    agent!.endpoints
      .filter((endpoint) => endpoint.url === url)
      .map(interfaceLabel)
      .join(', ');

  return (
    <div className="scroll">
      <form
        className={styles.setup}
        onSubmit={(event) => {
          event.preventDefault();
          start('all');
        }}
      >
        {children}
        <Notice tone="warning">{WHAT_A_CHECK_DOES}</Notice>
        {urls.length > 0 && (
          <KeyValue
            rows={urls.map((url) => [
              namesAt(url),
              <span key={url} className="mono">
                <UntrustedText text={url} />
              </span>,
            ])}
          />
        )}
        <section className="stack">
          <div>
            <h2>What to say to this agent</h2>
            <p className="muted">All of it is optional. A probe that lacks what it needs ends as not tested.</p>
          </div>
          <div className={styles.fields}>
            {PROMPT_FIELDS.map(({ name, label, hint, placeholder }) => (
              <Field key={name} label={label} hint={hint}>
                <TextInput
                  list={examples}
                  placeholder={placeholder}
                  value={prompts[name] ?? ''}
                  onChange={({ target }) => update({ prompts: { ...prompts, [name]: target.value } })}
                />
              </Field>
            ))}
            <Field
              label="Second identity"
              className={styles.wide}
              hint="The token, key or user:password of someone who must not see your tasks."
            >
              <TextInput
                type="password"
                value={otherIdentity}
                onChange={({ target }) => noteAttempt(address, { otherIdentity: target.value })}
              />
            </Field>
          </div>
          <datalist id={examples}>
            {agent?.examples.slice(0, MOST_SUGGESTED).map((example) => (
              <option key={example} value={example} />
            ))}
          </datalist>
          <Checkbox
            label="Make the long wait for webhooks, up to 80 s, to judge retries and timeouts"
            checked={patient}
            onChange={(on) => update({ patient: on })}
          />
        </section>
        <div className={styles.start}>
          <Button type="submit" variant="primary" icon={Play}>
            Start the check
          </Button>
          <Button icon={Grid3x3} onClick={() => start('grid')}>
            Only see what is served, without creating tasks
          </Button>
        </div>
      </form>
    </div>
  );
}
