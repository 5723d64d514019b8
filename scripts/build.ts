// `npm run build`, or `npm run build -- node` for some parts alone.
import { ALL_PARTS, buildParts } from './build-parts';

const named = process.argv.slice(2);
const parts = ALL_PARTS.filter((part) => named.length === 0 || named.includes(part));
if (parts.length < named.length) throw new Error(`The parts are ${ALL_PARTS.join(', ')}.`);
await buildParts(parts);
