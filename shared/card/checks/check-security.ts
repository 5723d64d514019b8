import { quoted } from '../../format';
import { httpUrl, isLoopbackHost } from '../../hosts';
import { checkShape } from '../../protocol/schema/check-shape';
import { shapeOf } from '../../protocol/schema/shapes';
import type { Version } from '../../protocol/wire';
import type { Report } from '../../rules/finding';
import { isTypo, withoutSpelling } from '../../spelling';
import type { Located } from '../located';
import {
  locateFlows,
  locateRequirements,
  locateScheme,
  requiredSchemes,
  SCHEME_KINDS,
  SCHEME_TYPES,
} from '../read-security';
import { CARD_DIALECTS } from './check-fields';

const SHAPE = 'card/security-scheme-shape';
const FLOW_URLS = ['authorizationUrl', 'deviceAuthorizationUrl', 'tokenUrl', 'refreshUrl'];
/** Beyond this many schemes, looking for the one that was meant costs more than it helps. */
const MOST_GUESSES = 50;

export function checkSecurity(card: Located, version: Version, report: Report): void {
  const schemes = card.get('securitySchemes');
  if (schemes.present && !schemes.object) {
    report(SHAPE, '"securitySchemes" must be an object that maps a name to each scheme.', schemes.pointer);
  }
  const servesBoth = card.get('url').present && card.get('supportedInterfaces').present;
  for (const [name, scheme] of schemes.entries)
    checkScheme(`Scheme ${quoted(name)}`, scheme, version, servesBoth, report);

  const names = Object.keys(schemes.object ?? {}).slice(0, MOST_GUESSES);
  for (const owner of [card, ...card.get('skills').items]) {
    checkRequirements(owner, version, report);
    if (schemes.present && !schemes.object) continue;
    for (const [name, at] of locateRequirements(owner).items.flatMap(requiredSchemes)) {
      if (schemes.exactly(name).present) continue;
      const meant = names.find((known) => withoutSpelling(known) === withoutSpelling(name) || isTypo(name, known));
      const hint = meant ? ` Did you mean ${quoted(meant)}?` : '';
      report(
        'card/undefined-scheme',
        `${quoted(name)} is required, but "securitySchemes" does not declare it.${hint}`,
        at.pointer,
      );
    }
  }
}

function checkScheme(subject: string, scheme: Located, version: Version, servesBoth: boolean, report: Report): void {
  const found = locateScheme(scheme);
  if (!found) {
    const needs =
      version === '1.0' ? `one of ${SCHEME_KINDS.join(', ')}` : `a "type" of ${Object.values(SCHEME_TYPES).join(', ')}`;
    return report(SHAPE, `${subject} is of no known kind; it needs ${needs}.`, scheme.pointer);
  }
  const { kind, body } = found;
  const wrappers = SCHEME_KINDS.filter((candidate) => scheme.get(candidate).present);
  const type = scheme.get('type');
  const flows = locateFlows(body);
  const walk = (at: Located, members = at.object!): void => {
    checkShape(
      members,
      shapeOf(CARD_DIALECTS[version], 'SecurityScheme'),
      (rule, message, pointer) => report(rule === 'data/required-field' ? SHAPE : rule, message, pointer),
      at.pointer,
    );
  };

  if (version === '0.3') {
    if (type.text !== SCHEME_TYPES[kind]) {
      report(SHAPE, `${subject} needs "type": "${SCHEME_TYPES[kind]}" beside its members in 0.3.`, scheme.pointer);
    } else {
      walk(scheme, { ...scheme.object, [kind]: undefined });
    }
  } else if (wrappers.length > 1) {
    report(SHAPE, `${subject} has ${wrappers.join(' and ')}; it may have only one.`, scheme.pointer);
  } else if (wrappers.length === 0) {
    const form = type.present ? 'has a "type", as in 0.3' : 'is in the JavaScript SDK’s internal "$case" form';
    report(
      type.present && servesBoth ? 'card/legacy-field' : SHAPE,
      `${subject} ${form}; 1.0 wraps its members in "${kind}".`,
      scheme.pointer,
    );
  } else {
    // A card for both versions repeats the members beside the wrapper.
    walk(scheme, type.present ? { [kind]: body.value } : scheme.object);
    if (body.get('flows').object && flows.length !== 1) {
      report(SHAPE, `${subject} has ${flows.length} OAuth flows; 1.0 takes exactly one.`, body.get('flows').pointer);
    }
  }

  const location = body.get('location', 'in');
  if (
    kind === 'apiKeySecurityScheme' &&
    location.text !== undefined &&
    !/^(header|query|cookie)$/.test(location.text)
  ) {
    report(
      SHAPE,
      `${subject} puts its key in ${quoted(location.text)}, not in "header", "query" or "cookie".`,
      location.pointer,
    );
  }
  for (const [name, flow] of version === '1.0' ? flows : []) {
    if (name !== 'implicit' && name !== 'password') continue;
    report('card/deprecated-oauth-flow', `${subject} uses the ${name} flow, which is deprecated.`, flow.pointer);
  }
  const urls = flows.flatMap(([, flow]) => FLOW_URLS.map((name) => flow.get(name)));
  for (const at of [body.get('oauth2MetadataUrl'), body.get('openIdConnectUrl'), ...urls]) {
    const url = httpUrl(at.text);
    if (url?.protocol !== 'http:' || isLoopbackHost(url.hostname)) continue;
    report('card/oauth-url-insecure', `${subject} signs in at ${url.host} without TLS.`, at.pointer);
  }
}

function checkRequirements(owner: Located, version: Version, report: Report): void {
  const [name, otherName] =
    version === '1.0' ? ['securityRequirements', 'security'] : ['security', 'securityRequirements'];
  const [own, other] = [owner.get(name), owner.get(otherName)];
  if (own.items.length === 0 && other.items.length > 0) {
    const message = `${version} clients read "${name}", not "${otherName}", so they see no need to sign in.`;
    return report(version === '1.0' ? 'card/legacy-field' : 'card/security-requirement-shape', message, other.pointer);
  }
  if (own.present && !Array.isArray(own.value)) {
    return report('card/security-requirement-shape', `"${name}" must be a list of alternatives.`, own.pointer);
  }
  for (const requirement of own.items.filter((entry) => !isRequirement(entry, version))) {
    const scheme = quoted(requiredSchemes(requirement)[0]?.[0] ?? requirement.text ?? 'name');
    const shape = version === '1.0' ? `{"schemes": {${scheme}: {"list": […]}}}` : `{${scheme}: […]}`;
    report(
      'card/security-requirement-shape',
      `In ${version} a requirement has the form ${shape}.`,
      requirement.pointer,
    );
  }
}

function isRequirement(requirement: Located, version: Version): boolean {
  const isScopes = ({ value }: Located): boolean =>
    Array.isArray(value) && value.every((scope) => typeof scope === 'string');
  const isOnly = (at: Located, key: string, test: (member: Located) => boolean): boolean =>
    !!at.object && at.entries.every(([name, member]) => name === key && (!member.present || test(member)));
  if (version === '0.3') return !!requirement.object && requirement.entries.every(([, scopes]) => isScopes(scopes));
  return isOnly(
    requirement,
    'schemes',
    (schemes) => !!schemes.object && schemes.entries.every(([, scopes]) => isOnly(scopes, 'list', isScopes)),
  );
}
