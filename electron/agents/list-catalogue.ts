import { dirname, isAbsolute, resolve } from 'node:path';
import { parseAddress } from '../../shared/card/address';
import type { CatalogueEntry } from '../../shared/card/card-report';
import { parseDocument } from '../../shared/card/parse-document';
import { readCatalogue } from '../../shared/card/read-catalogue';
import { httpUrl } from '../../shared/hosts';
import type { Document } from './agents';

/** A relative reference lies beside the catalogue. Only a catalogue that is itself a file may name files. */
export function listCatalogue({ address, text, served }: Document): CatalogueEntry[] {
  return readCatalogue(parseDocument(text, address, 'usage'), (reference) => {
    try {
      const parsed = parseAddress(reference);
      if (parsed.kind !== 'file') return parsed.kind === 'url' ? parsed.url : undefined;
      if (served) return httpUrl(parsed.path, served.url)?.href;
      return isAbsolute(address) ? resolve(dirname(address), parsed.path) : undefined;
    } catch {
      return undefined;
    }
  });
}
