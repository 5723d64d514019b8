import { readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import react from '@vitejs/plugin-react';
import type { Plugin } from 'vite';
import { defineConfig } from 'vitest/config';

const NODE_ENTRIES = {
  cli: 'cli/main.ts',
  main: 'electron/main.ts',
  worker: 'electron/recorder/worker.ts',
  'check-worker': 'electron/collections/check-worker.ts',
  'demo-worker': 'electron/demo/demo-worker.ts',
};
/** Nearly every command needs these two with all their imports, and two files load faster than eighty. */
const START_UP_CHUNKS = [
  { name: 'recorder', test: /recorder-methods\.ts$/, priority: 2 },
  { name: 'core', test: /engine[\\/]core\.ts$/, priority: 1 },
];
/** Electron supplies the first; the second holds a native file. Everything else is bundled. */
const EXTERNAL = ['electron', '@napi-rs/keyring'];
/** Not for tests: Vitest would take it over, transform every library, and load some of their files twice. */
const BUNDLE_ALL = { noExternal: true as const, external: EXTERNAL };
const license = { fileName: 'THIRD-PARTY-LICENSES.md' };
const here = import.meta.dirname;

/** Monaco's JSON mode imports every editor feature for its side effects. The page imports those it uses. */
const chosenMonacoFeatures: Plugin = {
  name: 'chosen-monaco-features',
  transform: {
    filter: { id: /monaco-editor\/esm\/vs\/internal\/common\/workers\.js/ },
    handler: (code) => ({ code: code.replace(/^import '.*';$/gm, ''), map: null }),
  },
};

/** Vite's list of licences covers modules, but not the fonts, tables and WebAssembly that come with them. */
const ASSET_LICENCES = [
  '@fontsource-variable/inter/LICENSE',
  '@fontsource-variable/jetbrains-mono/LICENSE',
  'monaco-editor/ThirdPartyNotices.txt',
  'pdfjs-dist/cmaps/LICENSE',
  'pdfjs-dist/standard_fonts/LICENSE_FOXIT',
  ...['JBIG2', 'PDFJS_JBIG2', 'OPENJPEG', 'PDFJS_OPENJPEG'].map((name) => `pdfjs-dist/wasm/LICENSE_${name}`),
];
const assetLicences: Plugin = {
  name: 'asset-licences',
  applyToEnvironment: ({ name }) => name === 'client',
  generateBundle() {
    const texts = ASSET_LICENCES.map((path) => `## ${path}\n\n${readFileSync(`${here}/node_modules/${path}`, 'utf8')}`);
    this.emitFile({ type: 'asset', fileName: 'THIRD-PARTY-ASSET-LICENSES.md', source: texts.join('\n\n') });
  },
};

export default defineConfig(({ mode }) => ({
  root: mode === 'test' ? here : `${here}/renderer`,
  cacheDir: `${here}/.cache/vite`,
  // Browser mode serves the page under its token, so every address in it is relative.
  base: mode === 'test' ? '/' : './',
  plugins: [react(), chosenMonacoFeatures, assetLicences],
  worker: { format: 'es' },
  build: { emptyOutDir: true, reportCompressedSize: false },
  environments: {
    client: {
      build: { outDir: `${here}/dist/renderer`, target: 'es2025', chunkSizeWarningLimit: 8000, license },
    },
    node: {
      consumer: 'server',
      resolve: mode === 'test' ? {} : BUNDLE_ALL,
      build: {
        outDir: `${here}/dist/node`,
        // Electron 41, the oldest that runs the app, has Node 24.
        target: 'node24',
        copyPublicDir: false,
        license,
        rolldownOptions: {
          input: Object.fromEntries(Object.entries(NODE_ENTRIES).map(([name, path]) => [name, `${here}/${path}`])),
          output: {
            // One flat folder, so that `new URL('./worker.js', import.meta.url)` is right in every chunk.
            entryFileNames: '[name].js',
            chunkFileNames: '[name]-[hash].js',
            codeSplitting: { groups: START_UP_CHUNKS },
            // Names stay, for stack traces.
            minify: { compress: true, mangle: false, codegen: true },
            comments: false,
          },
        },
      },
    },
    preload: {
      consumer: 'server',
      resolve: mode === 'test' ? {} : BUNDLE_ALL,
      build: {
        outDir: `${here}/dist/preload`,
        copyPublicDir: false,
        // A sandboxed preload script cannot be an ES module.
        rolldownOptions: {
          input: `${here}/electron/preload.ts`,
          output: { format: 'cjs', entryFileNames: '[name].cjs' },
        },
      },
    },
  },
  test: {
    // Generous, so that only a hang fails on a busy machine.
    testTimeout: 60_000,
    hookTimeout: 60_000,
    // Vitest would leave one of two cores idle, though most tests wait on a socket.
    maxWorkers: Math.max(2, availableParallelism() - 1),
    // Keeps tests out of the developer's own keyring on Linux.
    env: { DBUS_SESSION_BUS_ADDRESS: 'disabled:' },
    projects: [
      { extends: true, test: { name: 'unit', include: ['test/unit/**/*.test.{ts,tsx}'] } },
      {
        extends: true,
        test: {
          name: 'integration',
          include: ['test/integration/**/*.test.ts'],
          globalSetup: ['test/support/build-node.ts'],
        },
      },
      {
        extends: true,
        test: {
          name: 'interop',
          include: ['test/interop/**/*.test.ts'],
          globalSetup: ['test/support/build-node.ts', 'test/interop/global-setup.ts'],
        },
      },
    ],
  },
}));
