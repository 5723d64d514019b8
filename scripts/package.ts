// `npm run package` makes a runnable app under release/. Arguments go to electron-builder: `-- --linux deb`.
import { buildParts } from './build-parts';
import { run, tool } from './run';
import { findElectron } from './runtime';

const args = process.argv.slice(2);
const { fallback } = findElectron();
if (fallback)
  console.error(`Packaging on the fallback Electron ${fallback.version}: good for testing, not for release.`);

await buildParts();
await run([
  ...tool('electron-builder'),
  ...(args.length > 0 ? args : ['--dir']),
  '--publish=never',
  ...(fallback ? [`-c.electronDist=${fallback.folder}`, `-c.electronVersion=${fallback.version}`] : []),
]);
