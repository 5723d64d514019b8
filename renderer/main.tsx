import './ui/base.css';
import { createRoot } from 'react-dom/client';
import { refreshAgents } from './app/agent-store';
import { App } from './app/app';
import type { Feature } from './app/feature';
import { features } from './app/registry';
import { shellFeature } from './app/shell-feature';
import { attempt, storesRestored } from './ui';

const folders = import.meta.glob<Feature>(['./*/feature.{ts,tsx}', '!./app/*'], { eager: true, import: 'feature' });
features.push(...Object.values(folders), shellFeature);

void Promise.all([storesRestored(), attempt(refreshAgents)]).then(() => {
  for (const feature of features) void attempt(() => feature.start?.());
  createRoot(document.getElementById('root')!).render(<App />);
});
