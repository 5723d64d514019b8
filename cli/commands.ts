import type { Command } from 'commander';

/** Each file defines its options, and loads the code behind them only when it runs. */
export const COMMANDS = Object.values(
  import.meta.glob<{ define(program: Command): void }>('./commands/*.ts', { eager: true }),
);
