import { create } from 'zustand';
import { persistStore } from './persist-store';

export const THEMES = ['system', 'light', 'dark'] as const;
export type Theme = (typeof THEMES)[number];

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
useTheme.subscribe(apply);
systemDark.addEventListener('change', apply);
void persistStore(useTheme, 'theme', ({ choice }) => ({ choice }));
