import { Bot, Copy, Ellipsis, IdCard, ListChecks, Plus, RefreshCw, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Agent } from '../../shared/card/agent';
import { useAgents } from '../app/agent-store';
import { connect } from '../app/connect';
import { features } from '../app/registry';
import { openCardTab } from '../card/open-card';
import { openRequest } from '../composer/open-request';
import { host } from '../host/host';
import { openTaskBrowser } from '../tasks/open-task-browser';
import {
  Badge,
  Button,
  confirm,
  ContextMenu,
  IconButton,
  Menu,
  revealInvisible,
  UntrustedText,
  type MenuItem,
} from '../ui';
import styles from './sidebar.module.css';

async function removeAgent({ name, address }: Agent): Promise<void> {
  const agreed = await confirm({
    title: `Remove ${revealInvisible(name)}?`,
    message: 'Its card and settings are forgotten. Its calls stay in history.',
    action: 'Remove',
    danger: true,
  });
  if (!agreed) return;
  await host.engine.agents.remove({ address });
  if (useAgents.getState().current === address) useAgents.setState({ current: undefined });
}

function menuOf(agent: Agent): MenuItem[] {
  const { address } = agent;
  return [
    { label: 'New request', icon: Plus, run: () => openRequest({ agent: address }) },
    { label: 'Show card', icon: IdCard, run: () => openCardTab(address) },
    { label: 'Browse tasks', icon: ListChecks, run: () => openTaskBrowser(address) },
    ...features.flatMap((feature) => feature.agentMenu?.(agent) ?? []),
    'separator',
    { label: 'Read the card again', icon: RefreshCw, run: () => connect(address) },
    { label: 'Copy address', icon: Copy, run: () => host.copyText(address) },
    'separator',
    { label: 'Remove…', icon: Trash2, danger: true, run: () => removeAgent(agent) },
  ];
}

/** The end of an address, where those of two namesakes mostly differ. */
function shortAddress(address: string): string {
  const place = address.replace(/^\w+:\/\/(localhost|127\.0\.0\.1)?/, '').replace(/(\/\.well-known\/.*|\.json)$/, '');
  return place.length > 12 ? `…${place.slice(-11)}` : place;
}

function reveal(row: HTMLElement | null): void {
  row?.scrollIntoView({ block: 'nearest' });
}

export function AgentList(): ReactNode {
  const { agents, current } = useAgents();
  if (agents.length === 0) return <p className={styles.empty}>None connected yet.</p>;
  return (
    <ul className={styles.agents}>
      {agents.map((agent) => {
        const namesake = agents.some((other) => other !== agent && other.name === agent.name);
        const version = agent.endpoints[0]?.version;
        const items = menuOf(agent);
        return (
          <ContextMenu key={agent.address} items={items}>
            <li
              ref={agent.address === current ? reveal : undefined}
              className={styles.agent}
              aria-current={agent.address === current}
            >
              <button
                type="button"
                className={styles.agentName}
                title={agent.address}
                onClick={() => openCardTab(agent.address)}
              >
                <Bot aria-hidden />
                <span className="truncate">
                  <UntrustedText text={agent.name} />
                </span>
                {namesake && <span className={styles.place}>{shortAddress(agent.address)}</span>}
              </button>
              {version && (
                <Badge className={styles.version} title={`A2A ${version}`}>
                  {version}
                </Badge>
              )}
              <span className={styles.tools}>
                <IconButton
                  icon={Plus}
                  label="New request to this agent"
                  onClick={() => openRequest({ agent: agent.address })}
                />
                <Menu items={items} align="start">
                  <Button variant="ghost" size="small" icon={Ellipsis} aria-label="Agent actions" />
                </Menu>
              </span>
            </li>
          </ContextMenu>
        );
      })}
    </ul>
  );
}
