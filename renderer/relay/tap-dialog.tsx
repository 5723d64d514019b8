import { useId, useState, type ReactNode } from 'react';
import { useAgents } from '../app/agent-store';
import { Field, showDialog, TextInput } from '../ui';
import { startTap } from './relays';
import { StartDialog } from './start-dialog';

export function showTapDialog(agent = ''): Promise<void> {
  return showDialog((close) => <TapDialog given={agent} onClose={() => close()} />);
}

function TapDialog({ given, onClose }: { given: string; onClose(): void }): ReactNode {
  const [agent, setAgent] = useState(given);
  const known = useAgents(({ agents }) => agents);
  const list = useId();
  return (
    <StartDialog title="Tap an agent" action="Start tap" start={(port) => startTap(agent, port)} onClose={onClose}>
      <Field label="Agent" hint="Your saved credentials are not added to your client’s calls.">
        <TextInput
          mono
          autoFocus
          list={list}
          placeholder="localhost:9999"
          value={agent}
          onChange={({ target }) => setAgent(target.value)}
        />
      </Field>
      <datalist id={list}>
        {known.map(({ address, name }) => (
          <option key={address} value={address} label={name} />
        ))}
      </datalist>
    </StartDialog>
  );
}
