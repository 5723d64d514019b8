import { Ellipsis, PanelRight, RefreshCw, Send } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { PASTED } from '../../shared/card/address';
import type { Card } from '../../shared/card/card';
import type { CardView } from '../../shared/card/card-report';
import { httpUrl } from '../../shared/hosts';
import { Slots } from '../app/registry';
import { openRequest } from '../composer/open-request';
import { host } from '../host/host';
import { openRecordingTab } from '../recording/open-recording';
import { Badge, Button, ExternalLink, IconButton, Menu, usePull, WorkButton, type MenuItem } from '../ui';
import { cardExtensions } from './card-extensions';
import { Said } from './parts';
import { showTrustedKeys } from './trusted-keys-dialog';
import styles from './card.module.css';

interface HeaderProps {
  view: CardView;
  card: Card;
  sourceShown: boolean;
  toggleSource(): void;
}

export function CardHeader({
  view: { agent, served, release },
  card,
  sourceShown,
  toggleSource,
}: HeaderProps): ReactNode {
  const { address } = agent;
  const { agents } = host.engine;
  const { name, version, provider, documentationUrl, iconUrl } = card;
  const icon = usePull(iconUrl ? [address, iconUrl] : undefined, () => agents.icon({ address }));
  const [broken, setBroken] = useState<string>();
  const iconHost = icon.data || icon.loading ? undefined : httpUrl(iconUrl)?.host;

  const items: MenuItem[] = [
    {
      label: 'Download again, past every cache',
      disabled: !served,
      run: () => agents.refresh({ address, force: true }),
    },
    {
      label: 'Show the request on the wire',
      disabled: !served,
      run: () => openRecordingTab(served!.recordingId, { title: 'Card request' }),
    },
    ...(iconHost
      ? [
          {
            label: `Load the icon from ${iconHost}`,
            run: () => agents.icon({ address, asked: true }).then(icon.reload),
          },
        ]
      : []),
    'separator',
    { label: 'Trusted signing keys…', run: () => showTrustedKeys(address) },
  ];
  return (
    <header className={styles.header}>
      <span className={styles.icon} aria-hidden>
        {icon.data && icon.data !== broken ? (
          <img src={icon.data} alt="" onError={() => setBroken(icon.data)} />
        ) : (
          (/[\p{L}\p{N}]/u.exec(name)?.[0].toUpperCase() ?? '?')
        )}
      </span>
      <div className={styles.identity}>
        <div className="row">
          <h1 className="truncate">{name ? <Said text={name} most={200} /> : 'Agent without a name'}</h1>
          <Badge tone={agent.generation === '0.1' ? 'danger' : 'neutral'}>{release}</Badge>
        </div>
        <div className={styles.byline}>
          {version && (
            <span>
              Version <Said text={version} most={40} />
            </span>
          )}
          {provider?.organization && (
            <span>
              <Link href={provider.url}>
                <Said text={provider.organization} most={100} />
              </Link>
            </span>
          )}
          {httpUrl(documentationUrl) && (
            <span>
              <Link href={documentationUrl}>Documentation</Link>
            </span>
          )}
        </div>
      </div>
      <div className={styles.headerActions}>
        <Slots of={cardExtensions.actions} props={{ agent, card }} />
        {!address.startsWith(PASTED) && (
          <WorkButton icon={RefreshCw} run={() => agents.refresh({ address })}>
            Refresh
          </WorkButton>
        )}
        <WorkButton variant="primary" icon={Send} run={() => openRequest({ agent: address }, { reuse: true })}>
          Compose
        </WorkButton>
        <IconButton icon={PanelRight} label="Show the source" aria-pressed={sourceShown} onClick={toggleSource} />
        <Menu items={items}>
          <Button variant="ghost" size="small" icon={Ellipsis} aria-label="More card actions" />
        </Menu>
      </div>
    </header>
  );
}

function Link({ href, children }: { href: string | undefined; children: ReactNode }): ReactNode {
  return httpUrl(href) ? <ExternalLink href={href!}>{children}</ExternalLink> : children;
}
