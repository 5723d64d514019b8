import { httpUrl, isLoopbackHost, isPrivateHost, isWildcardHost } from '../../hosts';
import { urlFields } from '../../masking/credential-fields';
import type { Report } from '../../rules/finding';
import type { Located } from '../located';

const KNOWN_FORMS: [RegExp, string][] = [
  [/-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----/, 'a private key'],
  [/(?<![\w-])eyJ[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{16}/, 'a signed token'],
  [
    /(?<![\w-])(sk-(?=[\w-]{0,40}\d)[\w-]{24}|gh[pousr]_\w{30}|AKIA[A-Z\d]{16}|AIza[\w-]{35}|xox[abp]-\d[\w-]{20})/,
    'an API key',
  ],
];
const SECRET_NAME = /(api[-_]?key|secret|password|token|credentials?)$/i;
const PLACEHOLDER = /your|example|xxx|\*\*\*|[<{$\s]|^[A-Z][A-Z\d]*(_[A-Z\d]+)+$|:\/\//;

/** Random enough to be a credential, and not the name of one or a stand-in for one. */
function isOpaque(value: string): boolean {
  return value.length >= 12 && /\d/.test(value) && /[a-z]/i.test(value) && !PLACEHOLDER.test(value);
}

/** No message quotes the value. `isKnown` recognises the user's own secrets. */
export function checkSecrets(
  card: Located,
  cardUrl: string | undefined,
  isKnown: (text: string) => boolean,
  report: Report,
): void {
  const served = httpUrl(cardUrl);
  const isPublic = served !== undefined && !isPrivateHost(served.hostname);

  const exposure = (text: string, name: string): string | undefined => {
    if (isKnown(text)) return 'one of your secrets';
    const form = KNOWN_FORMS.find(([pattern]) => pattern.test(text));
    if (form) return `what looks like ${form[1]}`;
    if (SECRET_NAME.test(name) && isOpaque(text)) return 'what looks like a credential';
    const url = /^https?:\/\/\S+$/.test(text) ? httpUrl(text) : undefined;
    if (!url) return undefined;
    if (url.password || urlFields(text).some(({ value }) => isOpaque(value))) return 'a URL with a credential in it';
    // Loopback and wildcard addresses give nothing away, and have rules of their own.
    const isInternal = isPrivateHost(url.hostname) && !isLoopbackHost(url.hostname) && !isWildcardHost(url.hostname);
    return isPublic && isInternal ? 'the URL of an internal host' : undefined;
  };
  const visit = (at: Located, name: string): void => {
    if (Array.isArray(at.value)) for (const item of at.items) visit(item, name);
    for (const [key, member] of at.entries) visit(member, key);
    const found = typeof at.value === 'string' && exposure(at.value, name);
    if (found) report('card/secret-exposed', `The card holds ${found}.`, at.pointer);
  };
  visit(card, '');
}
