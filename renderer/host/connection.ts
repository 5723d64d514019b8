import { createBirpc, type ChannelOptions } from 'birpc';
import type { Client, Method } from '../../shared/api/method';
import { fromReply, type HostSide, type PageSide } from '../../shared/host/link';
import type { Unsubscribe } from './types';

/** The page's end of the link to its host. */
export class Connection {
  private readonly events = new EventTarget();
  private readonly rpc;
  private lost?: Error;

  constructor(channel: ChannelOptions) {
    const page: PageSide = {
      emit: ({ event, payload }) => void this.events.dispatchEvent(new CustomEvent(event, { detail: payload })),
    };
    // No time limit: a call may be waiting for a sign-in or a dialog.
    this.rpc = createBirpc<HostSide, PageSide>(page, { ...channel, timeout: -1 });
  }

  group<Group extends Record<string, Method>>(group: string): Client<Group> {
    return lazyMembers((name) => async (input: unknown) => {
      if (this.lost) throw this.lost;
      return fromReply(await this.rpc.call({ group, name, input }));
    });
  }

  on<Payload>(event: string, listener: (payload: Payload) => void): Unsubscribe {
    const handle = (fired: Event): void => listener((fired as CustomEvent).detail ?? undefined);
    this.events.addEventListener(event, handle);
    return () => this.events.removeEventListener(event, handle);
  }

  /** Fails the calls under way and all later ones. */
  close(reason: Error): void {
    this.lost = reason;
    this.rpc.$close(reason);
  }
}

/** An object whose members are made on first use, which keeps the API's schemas out of the page. */
export function lazyMembers<Shape extends object>(make: (name: string) => unknown): Shape {
  return new Proxy(Object.create(null), {
    get: (made, name) => (typeof name === 'string' && name !== 'then' ? (made[name] ??= make(name)) : undefined),
  });
}
