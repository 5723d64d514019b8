/** PEM text, except `pfx`, which is base64. */
export interface TlsOptions {
  ca?: string;
  cert?: string;
  key?: string;
  pfx?: string;
  passphrase?: string;
  insecure?: boolean;
}

/** How to reach a server, apart from what is sent to it. The same options serve every hop of a redirect. */
export interface ConnectionOptions {
  tls?: TlsOptions;
  /** When set, the client certificate is shown to this origin only. */
  identityOrigin?: string;
  /** The URL of the proxy that leads to `url`, if any. */
  proxyFor?: (url: URL, binding: 'http' | 'grpc') => Promise<string | undefined>;
}
