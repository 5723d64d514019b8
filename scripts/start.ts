// `npm start`
import { buildParts } from './build-parts';
import { Launch, stopOnSignals } from './launch';

await buildParts();
const launch = new Launch(process.argv.slice(2));
stopOnSignals(() => launch.stop());
process.exitCode = (await launch.ended) ? 0 : 1;
