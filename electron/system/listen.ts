import { once } from 'node:events';
import type { AddressInfo, Server } from 'node:net';
import { UserError } from '../../shared/user-error';

/** Starts a server and gives its port, or says plainly why it cannot have the one asked for. */
export async function listen(server: Server, host: string, port: number): Promise<number> {
  try {
    await once(server.listen(port, host), 'listening');
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code !== 'EADDRINUSE' && code !== 'EACCES') throw error;
    const cause = code === 'EACCES' ? 'is reserved by the system' : 'is in use';
    throw new UserError(`Port ${port} ${cause}. Choose another, or 0 for any free port.`, 'port-in-use');
  }
  return (server.address() as AddressInfo).port;
}
