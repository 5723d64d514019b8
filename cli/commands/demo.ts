import type { Command } from 'commander';
import { interruption } from '../interruption';
import { parsePort } from '../options';
import { print } from '../output';

export function define(program: Command): void {
  program
    .command('demo')
    .description('run a sample agent on every binding')
    .option('--port <port>', 'for the card, JSON-RPC and HTTP+JSON; by default, any free one', parsePort)
    .action(({ port }: { port?: number }) => serveDemo(port));
}

async function serveDemo(port = 0): Promise<void> {
  const interrupted = interruption();
  const { startDemoAgent } = await import('../../electron/demo/demo-agent');
  // A fixed port is asked for so that saved requests keep working, and those on gRPC should too.
  const agent = await startDemoAgent({ port, grpcPort: port > 0 && port < 65535 ? port + 1 : 0 });
  const { jsonrpc, rest, grpc } = agent.addresses;
  print(`${agent.url}

  JSON-RPC   ${jsonrpc}
  HTTP+JSON  ${rest}
  gRPC       ${grpc}

Try: a2a-lens send ${agent.url} stream
Or send ask, auth, slow, fail, tip, files, "chunks 1000" or misbehave. Other text is echoed. Ctrl+C stops it.`);
  await interrupted;
  await agent.close();
}
