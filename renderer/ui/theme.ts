import { create } from 'zustand';
import type { Theme } from '../../shared/host/host-api';
import { host } from '../host/host';
import { persistStore } from './persist-store';

const systemDark = matchMedia('(prefers-color-scheme: dark)');

/** `choice` is the user's setting, and `dark` is what it comes to now. */
export const useTheme = create<{ choice: Theme; dark: boolean }>(() => ({
  choice: 'system',
  dark: systemDark.matches,
}));

function apply(): void {
  const { choice, dark: wasDark } = useTheme.getState();
  const dark = choice === 'system' ? systemDark.matches : choice === 'dark';
  document.documentElement.dataset.theme = dark ? 'dark' : 'light';
  if (dark !== wasDark) useTheme.setState({ dark });
}

apply();
useTheme.subscribe(({ choice }, previous) => {
  if (choice === previous.choice) return;
  host.setTheme(choice);
  apply();
});
systemDark.addEventListener('change', apply);
void persistStore(useTheme, 'theme', ({ choice }) => ({ choice }));
