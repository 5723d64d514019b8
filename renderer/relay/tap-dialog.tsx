import { useId, useState, type ReactNode } from 'react';
import { useAgents } from '../app/agent-store';
import { host } from '../host/host';
import { Checkbox, Field, showDialog, TextInput, usePull } from '../ui';
import { startTap, useRelays } from './relays';
import { StartDialog } from './start-dialog';

export function showTapDialog(agent = ''): Promise<void> {
  return showDialog((close) => <TapDialog given={agent} onClose={() => close()} />);
}

function TapDialog({ given, onClose }: { given: string; onClose(): void }): ReactNode {
  const [agent, setAgent] = useState(given);
  const known = useAgents(({ agents }) => agents);
  const list = useId();
  const offered = usePull(agent || undefined, () => host.engine.relay.hasCertificate({ agent })).data === true;
  const running = useRelays().data?.taps.find((tap) => tap.agent === agent);
  const [chosen, setChosen] = useState<boolean>();
  const withCertificate = offered && (chosen ?? running?.withCertificate ?? true);
  return (
    <StartDialog
      title="Tap an agent"
      action="Start tap"
      start={(port) => startTap(agent, port, withCertificate)}
      onClose={onClose}
    >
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
      {offered && (
        <Checkbox
          label="Show my client certificate to the agent, for every caller"
          checked={withCertificate}
          onChange={setChosen}
        />
      )}
      <datalist id={list}>
        {known.map(({ address, name }) => (
          <option key={address} value={address} label={name} />
        ))}
      </datalist>
    </StartDialog>
  );
}
