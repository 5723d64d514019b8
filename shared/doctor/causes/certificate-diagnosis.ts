import type { Diagnosis } from '../diagnosis';

/** The diagnosis for a failed handshake that a CA or a client certificate would cure. */
export function certificateDiagnosis(failure: string): Omit<Diagnosis, 'cause'> | undefined {
  if (/Give that CA/.test(failure)) {
    const title = "The agent's CA is not trusted here";
    const observed = 'Its certificate does not lead to a CA that this machine trusts.';
    return { title, observed, advice: '', remedies: [], signIn: ['--ca', 'CA.pem'] };
  }
  if (!/(?:requires a|refused the) client certificate/.test(failure)) return undefined;
  const observed = 'It asked for a client certificate, and got none that it accepts.';
  const signIn = ['--cert', 'CERT.pem', '--key', 'KEY.pem'];
  return { title: 'The agent uses mutual TLS', observed, advice: '', remedies: [], signIn };
}
