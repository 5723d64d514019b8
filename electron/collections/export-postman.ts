import { chooseEndpoint } from '../../shared/card/choose-endpoint';
import { leavingOut, withCredentialsNamed } from '../../shared/collections/find-credentials';
import { parentOf } from '../../shared/collections/paths';
import { postmanCollection, postmanItem, type PostmanItem } from '../../shared/collections/postman/write-postman';
import { inherit } from '../../shared/collections/request-file';
import { textOfValue, variablesIn } from '../../shared/collections/variables';
import type { Json } from '../../shared/json/json';
import { isCredentialName } from '../../shared/masking/credential-fields';
import { supports } from '../../shared/protocol/operations';
import type { Endpoint } from '../../shared/protocol/wire';
import { messageOf, UserError } from '../../shared/user-error';
import { withAttachments } from './attachments';
import type { Resolver } from './resolver';

function isLiteralCredential(name: string, value: Json): boolean {
  return isCredentialName(name) && variablesIn(textOfValue(value)).length === 0;
}

/** Postman calls an endpoint, not an agent, so each card is read to find one. Secrets are exported by name only. */
export async function exportPostman(resolver: Resolver): Promise<{ text: string; leftOut: string[] }> {
  const { core, collection } = resolver;
  const leftOut: string[] = [];
  const top: PostmanItem[] = [];
  const folders = new Map([['', top]]);
  const addresses = new Map<string, string>();
  const general = await resolver.scope('');
  let failure: unknown;

  async function endpointFor(path: string): Promise<Endpoint & { required: string[] }> {
    const own = collection.read('request', path);
    const probe = { ...own, params: undefined, wire: undefined };
    const call = await resolver
      .resolve(parentOf(path), probe)
      .catch(() => resolver.resolve(parentOf(path), { ...probe, auth: { type: 'none' } }))
      .catch(async () => ({ agent: await resolver.agentOf(parentOf(path), own), url: undefined }));
    const { binding, protocol } = inherit(collection.levels(parentOf(path)), own);
    const agent = await core.agents.resolve(call.agent, { ...call, cardOptional: !!call.url });
    const overHttp = agent.endpoints.find((other) => other.binding !== 'grpc' && supports(other, own.operation));
    const endpoint = chooseEndpoint(agent, { ...call, binding: binding ?? overHttp?.binding, version: protocol });
    if (endpoint.binding === 'grpc') throw new UserError('A Postman 2.1 collection cannot hold a gRPC request.');
    const variable = addresses.getOrInsert(endpoint.url, `a2aUrl${addresses.size || ''}`);
    const required = agent.extensions.filter((extension) => extension.required).map(({ uri }) => uri);
    return { ...endpoint, required, url: `{{${variable}}}` };
  }

  for (const { path, name, kind } of await collection.itemsBelow('')) {
    const siblings = folders.get(parentOf(path))!;
    if (kind === 'folder') siblings.push({ name, item: folders.getOrInsert(path, []) });
    if (kind === 'folder') continue;
    try {
      const own = collection.read('request', path);
      const { required, ...endpoint } = await endpointFor(path);
      const whole = inherit(collection.levels(parentOf(path)), own);
      const locals = [...(await resolver.scope(parentOf(path), own))]
        .filter(([, { source }]) => source === 'folder' || source === 'request')
        .map(([key, { value }]): [string, Json] => [key, value!]);
      const request = {
        ...whole,
        name,
        extensions: [...(whole.extensions ?? []), ...required],
        params: withAttachments(collection, whole.params),
        variables: Object.fromEntries(locals),
      };
      const note = (what: string): unknown => leftOut.push(`${name}: ${what}`);
      siblings.push(postmanItem(withCredentialsNamed('request', request, leavingOut(note)), endpoint, note));
    } catch (error) {
      failure ??= error;
      leftOut.push(`${name}: ${core.secrets.maskText(messageOf(error))}`);
    }
  }
  if (addresses.size === 0 && failure) throw failure;

  const variables = [...general]
    .filter(([, { source }]) => source !== 'captured')
    .map(([key, { value = '', secret }]) => ({ key, value: secret || isLiteralCredential(key, value) ? '' : value }))
    .map(({ key, value }) => ({ key, value: typeof value === 'object' ? textOfValue(value) : value }));
  const urls = [...addresses].map(([url, key]) => ({ key, value: core.secrets.maskText(url) }));
  return { text: postmanCollection(collection.name, top, [...urls, ...variables]), leftOut };
}
