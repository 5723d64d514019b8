import { Webhook } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Feature } from '../app/feature';
import { StatusButton } from '../app/status-bar';
import { attempt, Dot, showDialog } from '../ui';
import { describeReceiver, useReceiver } from './use-receiver';

async function showReceiver(): Promise<void> {
  const { ReceiverPanel } = await import('./receiver-panel');
  await showDialog((close) => <ReceiverPanel onClose={() => close()} />);
}

function ReceiverItem(): ReactNode {
  const status = useReceiver().data;
  const { text, tone } = status ? describeReceiver(status) : {};
  if (!tone || tone === 'neutral') return null;
  return (
    <StatusButton onClick={() => attempt(showReceiver)}>
      <Dot tone={tone} /> Webhook receiver {text}
    </StatusButton>
  );
}

export const feature: Feature = {
  statusBarItems: [{ id: 'push', order: 10, component: ReceiverItem }],
  commands: [{ id: 'push.receiver', title: 'Webhook receiver…', icon: Webhook, menu: 'Request', run: showReceiver }],
};
