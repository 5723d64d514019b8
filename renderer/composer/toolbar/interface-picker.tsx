import { ChevronDown } from 'lucide-react';
import type { ReactNode } from 'react';
import { BINDING_LABELS, BINDINGS, VERSIONS, type Endpoint } from '../../../shared/protocol/wire';
import { Button, Menu, revealInvisible, type MenuItem } from '../../ui';
import { useComposer } from '../use-composer';
import { endpointOf } from './endpoint-of';

type Speech = Pick<Endpoint, 'binding' | 'version'>;

const EVERY_SPEECH: Speech[] = VERSIONS.flatMap((version) => BINDINGS.map((binding) => ({ binding, version })));

function labelOf({ binding, version }: Speech): string {
  return `${BINDING_LABELS[binding]} · ${version}`;
}

/** The card's interfaces first, then every other binding and version, since people try those on purpose. */
export function InterfacePicker(): ReactNode {
  const composer = useComposer();
  const { agent, draft, update } = composer;
  const declared = agent?.endpoints ?? [];
  const current = endpointOf(composer);
  const undecided = !agent && !draft.binding;
  const label = undecided
    ? 'From its card'
    : labelOf(current ?? { binding: draft.binding ?? 'jsonrpc', version: draft.version ?? '1.0' });

  const declaredItems = declared.map((endpoint): MenuItem => {
    const { binding, version, url, tenant } = endpoint;
    // Naming no more than it takes lets the request follow the card when that changes.
    const usual = endpointOf({ agent, draft: { ...draft, binding, version, url: undefined, tenant: undefined } });
    const tenantOfCard = declared.some((other) => other.tenant === draft.tenant) ? undefined : draft.tenant;
    return {
      label: labelOf(endpoint),
      hint: revealInvisible([url.replace(/^http:\/\//, ''), tenant].filter(Boolean).join(' · ')),
      checked:
        labelOf(endpoint) === label &&
        current?.url === url &&
        (current.tenant === tenant || tenantOfCard !== undefined),
      run: () =>
        update({
          binding,
          version,
          url: usual?.url === url ? undefined : url,
          tenant: usual?.tenant === tenant ? tenantOfCard : tenant,
        }),
    };
  });
  const otherItems = EVERY_SPEECH.filter(
    (speech) => !declared.some((endpoint) => labelOf(endpoint) === labelOf(speech)),
  ).map((speech): MenuItem => ({
    label: labelOf(speech),
    checked: labelOf(speech) === label,
    run: () =>
      update({
        ...speech,
        url: !agent || declared.some(({ binding }) => binding === speech.binding) ? undefined : current?.url,
      }),
  }));
  const fromCard: MenuItem = {
    label: 'From its card',
    checked: undecided,
    run: () => update({ binding: undefined, version: undefined }),
  };
  const items: MenuItem[] = agent ? [{ heading: 'In the card' }, ...declaredItems] : [fromCard];
  if (otherItems.length > 0)
    items.push('separator', { heading: agent ? 'Not in the card' : 'Or choose' }, ...otherItems);

  return (
    <Menu align="start" items={items}>
      <Button aria-label={`Interface: ${label}`}>
        {label}
        <ChevronDown aria-hidden className="muted" />
      </Button>
    </Menu>
  );
}
