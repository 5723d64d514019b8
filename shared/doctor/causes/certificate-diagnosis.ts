import type { Diagnosis } from '../diagnosis';

const WITH_CERTIFICATE = { advice: '', remedies: [], signIn: ['--cert', 'CERT.pem', '--key', 'KEY.pem'] };

/** The diagnosis for a failed handshake that a CA or a client certificate would cure. */
export function certificateDiagnosis(failure: string): Omit<Diagnosis, 'cause'> | undefined {
  if (/Give that CA/.test(failure)) {
    const title = "The agent's CA is not trusted here";
    const observed = 'Its certificate does not lead to a CA that this machine trusts.';
    return { title, observed, advice: '', remedies: [], signIn: ['--ca', 'CA.pem'] };
  }
  if (!/(?:requires a|refused the) client certificate/.test(failure)) return undefined;
  const observed = 'It asked for a client certificate, and got none that it accepts.';
  return { title: 'The agent uses mutual TLS', observed, ...WITH_CERTIFICATE };
}

/** Node's servers only hang up on a client without a certificate, and TLS 1.2 has no alert for that. */
export function mutualTlsGuess(failure: string): Omit<Diagnosis, 'cause'> | undefined {
  if (!failure.includes('may require a client certificate')) return undefined;
  const observed = 'It ended the connection before any answer, as a server does that gets no certificate it accepts.';
  return { title: 'The agent may use mutual TLS', observed, ...WITH_CERTIFICATE };
}
