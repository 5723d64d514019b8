import { Bot, ChevronDown, Lock, LockOpen, RotateCcw } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Agent } from '../../../shared/card/agent';
import { useAgents } from '../../app/agent-store';
import { updateTab } from '../../app/tab-store';
import { Button, IconButton, Menu, revealInvisible, toast, type MenuItem } from '../../ui';
import { withAgent } from '../draft/with-agent';
import { TextField } from '../fields/text-field';
import type { RequestData } from '../request-data';
import { useComposer } from '../use-composer';
import { endpointOf } from './endpoint-of';
import styles from './toolbar.module.css';

/** Who is called, and at which address. */
export function AddressBox({ direct }: { direct: boolean }): ReactNode {
  const composer = useComposer();
  const { agent, draft, tabId, update } = composer;
  const agents = useAgents((state) => state.agents);
  const endpoint = endpointOf(composer);
  const namesAgent = direct || (!agent && draft.url === undefined);
  const text = namesAgent ? draft.agent : (draft.url ?? endpoint?.url ?? '');
  const secure = endpoint?.url.startsWith('https:') ?? false;

  function type(address: string): void {
    if (namesAgent) updateTab<RequestData>(tabId, { direct: true });
    update(namesAgent ? { agent: address } : { url: address });
  }

  function switchTo(other: Agent | undefined): void {
    const switched = withAgent(draft, other);
    updateTab<RequestData>(tabId, { direct: !other, draft: switched });
    if (draft.auth || draft.wire || draft.headers?.length !== switched.headers?.length) {
      toast('Credentials and raw edits were left behind with the other agent.', {
        undo: () => updateTab<RequestData>(tabId, { direct, draft }),
      });
    }
  }

  const items: MenuItem[] = [
    ...agents.map((other) => ({
      label: revealInvisible(other.name),
      hint: other.address,
      checked: other === agent && !direct,
      run: () => (other !== agent || direct) && switchTo(other),
    })),
    { label: 'An address without a card…', checked: namesAgent, run: () => !namesAgent && switchTo(undefined) },
  ];
  const name = agent && !direct ? revealInvisible(agent.name) : 'Address';

  return (
    <div className={styles.address}>
      <Menu align="start" items={items}>
        <Button
          variant="ghost"
          size="small"
          icon={Bot}
          title={name}
          aria-label={`Agent: ${name}`}
          className={styles.agent}
        >
          <span className="truncate">{name}</span>
          <ChevronDown aria-hidden />
        </Button>
      </Menu>
      <TextField
        mono
        label="Address"
        placeholder={endpoint?.url ?? (draft.binding === 'grpc' ? 'localhost:50051' : 'localhost:9999')}
        className={styles.url}
        value={text}
        onChange={type}
      />
      {agent && !direct && draft.url !== undefined && (
        <IconButton icon={RotateCcw} label="Use the card’s address" onClick={() => update({ url: undefined })} />
      )}
      {endpoint?.binding === 'grpc' && (
        <Button
          variant="ghost"
          size="small"
          icon={secure ? Lock : LockOpen}
          aria-pressed={secure}
          onClick={() => type(endpoint.url.replace(/^https?/, secure ? 'http' : 'https'))}
        >
          TLS
        </Button>
      )}
    </div>
  );
}
