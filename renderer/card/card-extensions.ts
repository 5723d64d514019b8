import type { Agent } from '../../shared/card/agent';
import type { Card } from '../../shared/card/card';
import type { Slot } from '../app/feature';

export interface CardSlotProps {
  agent: Agent;
  card: Card;
}

interface CardExtensions {
  /** Small buttons in the page's header. */
  actions: Slot<CardSlotProps>[];
  /** At the end of the Security section, which every card has. */
  security: Slot<CardSlotProps>[];
  /** Sections of their own, after the skills. */
  panels: Slot<CardSlotProps>[];
}

export const cardExtensions: CardExtensions = { actions: [], security: [], panels: [] };

/** Adds to the card page. Call it at the top level of a feature file. */
export function extendCardPage(extension: Partial<CardExtensions>): void {
  for (const name of ['actions', 'security', 'panels'] as const) {
    cardExtensions[name].push(...(extension[name] ?? []));
    cardExtensions[name].sort((a, b) => (a.order ?? 50) - (b.order ?? 50));
  }
}
