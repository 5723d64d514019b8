// npm's `prepare`: builds the app. Plain JavaScript, because it may have to install the build's tools first.
import { execFileSync } from 'node:child_process';
import { lstatSync, mkdirSync, readFileSync, realpathSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';

const { npm_execpath: npm, npm_config_global, npm_config_global_prefix, _PACOTE_NO_PREPARE_: inClone } = process.env;
const node = (...args) => execFileSync(process.execPath, args, { stdio: 'inherit' });
const install = (prefix, ...args) =>
  node(npm, 'install', '--global=false', `--prefix=${prefix}`, '--ignore-scripts', '--no-save', ...args);

// `npm install --global GIT_URL` passes --global on to the install in its temporary clone. That one then fetches no
// build tools, and puts a link to the clone, soon deleted, where the package belongs, over any dependencies that were
// already unpacked there. This undoes all three.
if (inClone && npm_config_global === 'true') {
  const place = join(npm_config_global_prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules/a2a-lens');
  if (lstatSync(place, { throwIfNoEntry: false })?.isSymbolicLink() && realpathSync(place) === realpathSync('.')) {
    unlinkSync(place);
    mkdirSync(place);
    const { dependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
    install(place, ...Object.entries(dependencies).map(([name, range]) => `${name}@${range}`));
  }
  install('.', '--include=dev');
}
node('--import', 'tsx', 'scripts/build.ts');
