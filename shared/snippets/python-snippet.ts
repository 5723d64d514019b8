import type { CallPreview, CallRequest } from '../api/calls';
import { grpcMethodOf } from './grpc-method';
import { outlineRequest, type Outline } from './outline-request';
import { render, type Template } from './template';

const SDKS = {
  '1.0': { requirement: 'a2a-sdk[grpc]>=1', module: 'a2a.types' },
  '0.3': { requirement: 'a2a-sdk[grpc]<1', module: 'a2a.grpc' },
};

function literal(text: string): string {
  if (!text.includes('\n')) return JSON.stringify(text);
  return `'''${text.replace(/[\\']/g, '\\$&').replaceAll('\r', '\\r').replaceAll('\0', '\\x00')}'''`;
}

function expression(template: Template): string {
  return render(template, literal, (name) => `os.environ["${name}"]`).join(' + ') || '""';
}

export function pythonSnippet(request: CallRequest, preview: CallPreview): string {
  const outline = outlineRequest(request, preview);
  const source = preview.endpoint.binding === 'grpc' ? grpcSource(outline, preview.wire.url) : httpSource(outline);
  const usesVariables = [outline.url, outline.body ?? [], ...outline.headers.map(([, value]) => value)]
    .flat()
    .some((piece) => typeof piece !== 'string');
  return usesVariables ? source : source.replace('import os\n', '');
}

// http.client needs no install, and never follows a redirect with the credentials.
function httpSource({ method, url, headers, body }: Outline): string {
  return `import http.client
import os
import sys
from urllib.parse import urlsplit

url = urlsplit(${expression(url)})
headers = {
${headers.map(([name, value]) => `    ${literal(name)}: ${expression(value)},\n`).join('')}}
${body ? `body = ${expression(body)}\n` : ''}
connect = http.client.HTTPSConnection if url.scheme == "https" else http.client.HTTPConnection
connection = connect(url.hostname, url.port or connect.default_port)
target = (url.path or "/") + ("?" + url.query if url.query else "")
connection.request(${literal(method)}, target, ${body ? 'body.encode()' : 'None'}, headers)
response = connection.getresponse()
print(response.status, response.reason, file=sys.stderr)
for line in response:
    print(line.decode(), end="", flush=True)
`;
}

function grpcSource({ headers, body = ['{}'], streaming }: Outline, url: string): string {
  const { version, route, address, tls } = grpcMethodOf(url);
  const target = literal(address);
  const call = `a2a_pb2_grpc.A2AServiceStub(channel).${route.grpc}(request, metadata=metadata)`;
  const show = 'print(json_format.MessageToJson(reply, ensure_ascii=False), flush=True)';
  return `# pip install "${SDKS[version].requirement}"
import os
import grpc
from ${SDKS[version].module} import a2a_pb2, a2a_pb2_grpc
from google.protobuf import json_format

metadata = [
${headers.map(([name, value]) => `    (${literal(name.toLowerCase())}, ${expression(value)}),\n`).join('')}]
body = ${expression(body)}

request = json_format.Parse(body, a2a_pb2.${route.request}())
with ${tls ? `grpc.secure_channel(${target}, grpc.ssl_channel_credentials())` : `grpc.insecure_channel(${target})`} as channel:
    ${streaming ? `for reply in ${call}:\n        ${show}` : `reply = ${call}\n    ${show}`}
`;
}
