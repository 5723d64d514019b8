import { maskSource } from '../../shared/collections/mask-source';
import { MASK } from '../../shared/masking/spellings';
import type { SourceData } from './open-tabs';

/** After a restart without a keychain, the edit with a mask for each credential. */
export function editedText({ text, textWithSecret }: SourceData): string {
  return textWithSecret === undefined || textWithSecret.startsWith(MASK) ? text : textWithSecret;
}

export function withEditedText({ path, base }: SourceData, edited: string): Partial<SourceData> {
  const text = maskSource(edited, path, base);
  return { text, textWithSecret: text === edited ? undefined : edited };
}
