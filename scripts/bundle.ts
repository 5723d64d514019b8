// Bundles one environment of vite.config.ts, which Vite's own command line cannot do.
import { createBuilder } from 'vite';

const builder = await createBuilder({ logLevel: 'warn' });
await builder.build(builder.environments[process.argv[2]!]!);
