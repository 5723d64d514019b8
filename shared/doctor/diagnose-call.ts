import { NETWORK_CAUSES } from './causes/network-causes';
import { REQUEST_CAUSES } from './causes/request-causes';
import { ROUTE_CAUSES } from './causes/route-causes';
import { VERSION_CAUSES } from './causes/version-causes';
import { firstCause, type Causes, type Diagnosis } from './diagnosis';
import type { Evidence } from './evidence';

/** What an agent says outright ranks above what must be inferred, and a bare 404 comes last. */
const CAUSES: Causes<Evidence> = { ...REQUEST_CAUSES, ...NETWORK_CAUSES, ...VERSION_CAUSES, ...ROUTE_CAUSES };

/** The likely cause of a call that failed or limped. It is read from the recording alone, without any request. */
export function diagnoseCall(evidence: Evidence): Diagnosis | undefined {
  return firstCause(CAUSES, evidence);
}
