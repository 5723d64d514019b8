import { useState } from 'react';
import type { Json } from '../../../shared/json/json';
import type { Codec } from './codecs';

/** The text of a box whose value is parsed. What was typed stays on show for as long as it still means that value. */
export function useTypedText(
  codec: Codec,
  value: Json | undefined,
  onChange: (value: Json | undefined) => void,
): { value: string; onChange(text: string): void } {
  const [typed, setTyped] = useState<{ text: string; means: string }>();
  const formatted = codec.format(value);
  return {
    value: typed?.means === formatted ? typed.text : formatted,
    onChange(text) {
      const parsed = codec.parse(text);
      setTyped({ text, means: codec.format(parsed) });
      onChange(parsed);
    },
  };
}
