// `npm run dev`: rebuilds on each edit, then reloads the page or restarts the app. Serving the real bundles keeps the
// app protocol and the content security policy as users get them.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createBuilder, type Plugin, type Rolldown } from 'vite';
import { PARTS } from './build-parts';
import { Launch, stopOnSignals } from './launch';
import { ROOT } from './root';

const RELOADER = `
let seen;
setInterval(async () => {
  const build = await fetch('build-id', { cache: 'no-store' }).then((reply) => reply.text(), () => '');
  if (build && (seen ??= build) !== build) location.reload();
}, 300);`;

const reloadPage: Plugin = {
  name: 'reload-page',
  applyToEnvironment: ({ name }) => name === PARTS.renderer.environment,
  transformIndexHtml: () => [{ tag: 'script', attrs: { type: 'module', src: './reloader.js' } }],
  writeBundle() {
    writeFileSync(join(ROOT, 'dist/renderer/reloader.js'), RELOADER);
    writeFileSync(join(ROOT, 'dist/renderer/build-id'), String(Date.now()));
  },
};

let launch: Launch | undefined;
let restarting = Promise.resolve();

function relaunch(): void {
  restarting = restarting.then(async () => {
    const old = launch;
    launch = undefined;
    await old?.stop();
    const fresh = (launch = new Launch(process.argv.slice(2)));
    // Closing the window ends the session. A crash waits for the next edit.
    void fresh.ended.then((well) => well && launch === fresh && process.exit());
  });
}

process.env.NODE_ENV = 'development';
const builder = await createBuilder({
  mode: 'development',
  logLevel: 'warn',
  plugins: [reloadPage],
  build: { watch: {}, minify: false, sourcemap: true, emptyOutDir: false },
});
const unbuilt = new Set(Object.keys(PARTS));
for (const [part, { environment }] of Object.entries(PARTS)) {
  const watcher = (await builder.build(builder.environments[environment]!)) as Rolldown.RolldownWatcher;
  watcher.on('event', ({ code }) => {
    if (code !== 'BUNDLE_END') return;
    console.error(`Built dist/${part}.`);
    const first = unbuilt.delete(part);
    if (unbuilt.size === 0 && (first || part !== 'renderer')) relaunch();
  });
}
stopOnSignals(async () => {
  await launch?.stop();
  process.exit();
});
