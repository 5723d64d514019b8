const POLICY = {
  'default-src': "'none'",
  // pdf.js decodes some images with WebAssembly.
  'script-src': "'self' 'wasm-unsafe-eval'",
  // Monaco, and the HTML preview, which inherits this policy, style themselves inline.
  'style-src': "'self' 'unsafe-inline'",
  'worker-src': "'self' blob:",
  'connect-src': "'self' blob: data:",
  'img-src': "'self' blob: data:",
  'font-src': "'self' blob: data:",
  'media-src': 'blob: data:',
  // A srcdoc frame still shows, but cannot be navigated anywhere.
  'frame-src': "'none'",
  'frame-ancestors': "'none'",
  'form-action': "'none'",
  'base-uri': "'none'",
};

/** Sent with every file of the page, in the window and in browser mode. */
export const PAGE_HEADERS = {
  'Content-Security-Policy': Object.entries(POLICY)
    .map((directive) => directive.join(' '))
    .join('; '),
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Resource-Policy': 'same-origin',
  // Browser mode's address holds its token.
  'Referrer-Policy': 'no-referrer',
  'X-Content-Type-Options': 'nosniff',
  'X-DNS-Prefetch-Control': 'off',
};
