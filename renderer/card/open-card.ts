import { openTab } from '../app/tab-store';

export type CardSection = 'overview' | 'findings' | 'signatures' | 'changes' | 'extended';

export interface CardTabData {
  address: string;
  section?: CardSection;
  /** The source as edited, until it is reverted. */
  draft?: string;
  /** The address of the card to compare with. */
  comparedWith?: string;
}

export function openCardTab(address: string, { background }: { background?: boolean } = {}): string {
  return openTab<CardTabData>({ kind: 'card', key: address, data: { address }, background });
}

export function openCatalogueTab(address: string): void {
  openTab({ kind: 'catalogue', key: address, data: { address } });
}
