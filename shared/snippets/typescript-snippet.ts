import type { CallPreview, CallRequest } from '../api/calls';
import { outlineRequest } from './outline-request';
import { render, type Template } from './template';

function expression(template: Template): string {
  const [first] = template;
  if (template.length === 1 && typeof first === 'string' && !/["\n]/.test(first)) return JSON.stringify(first);
  const escaped = (text: string): string => text.replace(/[\\`]|\$(?=\{|$)/g, '\\$&').replaceAll('\r', '\\r');
  return `\`${render(template, escaped, (name) => `\${process.env.${name}}`).join('')}\``;
}

export function typescriptSnippet(request: CallRequest, preview: CallPreview): string {
  const { method, url, headers, body } = outlineRequest(request, preview);
  return `${body ? `const body = ${expression(body)};\n\n` : ''}const response = await fetch(${expression(url)}, {
  method: ${JSON.stringify(method)},
  headers: {
${headers.map(([name, value]) => `    ${JSON.stringify(name)}: ${expression(value)},\n`).join('')}  },
${body ? '  body,\n' : ''}  redirect: "manual",
});
console.error(response.status, response.statusText);
for await (const chunk of response.body ?? []) process.stdout.write(chunk);
`;
}
