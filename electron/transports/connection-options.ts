/** How to reach a server, apart from what is sent to it. */
export interface ConnectionOptions {
  /** PEM text, except `pfx`, which is base64. */
  tls?: { ca?: string; cert?: string; key?: string; pfx?: string; passphrase?: string; insecure?: boolean };
  /** The proxy's URL. */
  proxy?: string;
}
