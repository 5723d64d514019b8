import { openTab, updateTab } from '../app/tab-store';

export type CardSection = 'overview' | 'findings' | 'signatures' | 'changes' | 'extended';

export interface CardTabData {
  address: string;
  section?: CardSection;
  /** The source as edited, until it is reverted. */
  draft?: string;
  hideSource?: boolean;
}

interface CardTabOptions {
  background?: boolean;
  section?: CardSection;
}

export function openCardTab(address: string, { background, section }: CardTabOptions = {}): string {
  const id = openTab<CardTabData>({ kind: 'card', key: address, data: { address }, background });
  if (section) updateTab<CardTabData>(id, { section });
  return id;
}

export function openCatalogueTab(address: string): void {
  openTab({ kind: 'catalogue', data: { address } });
}
