import { DIALECT_LABELS } from '../../../shared/protocol/dialects';
import { convertParams } from '../../../shared/protocol/read-params';
import { formatParams, type Draft } from './draft';
import { readParams } from './params';

export interface Conversion {
  /** What the JSON was recognised as. */
  found: string;
  change: Pick<Draft, 'operation' | 'params'>;
}

/** Offered when the params are really 0.3, a whole JSON-RPC request or a bare message. */
export function conversionOf(draft: Pick<Draft, 'operation' | 'params'>): Conversion | undefined {
  const written = readParams(draft.params).params;
  if (!written) return undefined;
  const { operation, params, dialect } = convertParams(written, draft.operation);
  if (params === written) return undefined;
  const wrapping = 'method' in written ? 'a whole JSON-RPC request' : 'a message without its request';
  return {
    found: dialect === '1.0' ? wrapping : `written in ${DIALECT_LABELS[dialect]}`,
    change: { operation, params: formatParams(params) },
  };
}
