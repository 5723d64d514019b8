import type { MouseEvent, ReactNode } from 'react';
import { host } from '../host/host';
import { attempt } from './toast-store';

/** Opens in the user's browser. The host refuses anything but http and https. */
export function ExternalLink({ href, children }: { href: string; children?: ReactNode }): ReactNode {
  const open = (event: MouseEvent): void => {
    event.preventDefault();
    void attempt(() => host.openLink(href));
  };
  return (
    <a href={/^https?:/i.test(href) ? href : '#'} title={href} onClick={open}>
      {children ?? href}
    </a>
  );
}
