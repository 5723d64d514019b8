import { defineConfig } from '@playwright/test';
import { hasDisplay } from './scripts/runtime';

export default defineConfig({
  globalSetup: './test/support/build-all.ts',
  // Generous, so that only a hang fails on a busy machine.
  timeout: 180_000,
  expect: { timeout: 20_000 },
  // Windows on a real display would take the focus from each other. Without one, each gets its own.
  workers: hasDisplay() ? 1 : 2,
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
  outputDir: 'test-results/e2e',
  projects: [
    { name: 'e2e', testDir: 'test/e2e' },
    // These package and install the app first.
    { name: 'install', testDir: 'test/install', timeout: 900_000, workers: 1 },
  ],
});
