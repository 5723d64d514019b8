import { BINDING_LABELS } from '../protocol/wire';
import type { Interface } from './views';

/** Such as "JSON-RPC 1.0". */
export function labelOf({ binding, version }: Interface): string {
  return `${BINDING_LABELS[binding]} ${version}`;
}
