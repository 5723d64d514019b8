import DOMPurify from 'dompurify';
import { revealInvisible } from '../ui';

const POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:; form-action 'none'";
const ADDRESSES = ['href', 'xlink:href', 'src', 'srcset', 'poster', 'background', 'action'];

/**
 * A page for an empty sandbox. The policy stops every fetch, but not the connections that a browser opens ahead of
 * time for `<link>`, frames and links, so those and all addresses are removed too.
 */
export function inertHtml(html: string): string {
  const root = DOMPurify.sanitize(html, {
    WHOLE_DOCUMENT: true,
    RETURN_DOM: true,
    FORBID_TAGS: ['template'],
  }) as HTMLElement;
  for (const element of root.querySelectorAll('*')) {
    for (const name of ADDRESSES) {
      const address = element.getAttribute(name);
      if (address === null || (element.localName !== 'a' && /^(?:data:image\/|#)/i.test(address))) continue;
      element.removeAttribute(name);
      element.setAttribute('title', address);
    }
  }
  const texts = root.ownerDocument.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) texts.currentNode.nodeValue = revealInvisible(texts.currentNode.nodeValue!);
  const defaults = '<style>:where(body){font-family:sans-serif}:where(a){text-decoration:underline}</style>';
  return `<!doctype html><meta http-equiv="Content-Security-Policy" content="${POLICY}">${defaults}${root.outerHTML}`;
}
