import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** Written apart from the masker, so that the two cannot share a mistake. */
function formsOf(secret: string): Buffer[] {
  const inBase64 = ['', 'x', 'xx'].map((shift) =>
    Buffer.from(shift + secret)
      .toString('base64')
      .slice(4, -4),
  );
  const texts = [
    secret,
    encodeURIComponent(secret),
    JSON.stringify(secret).slice(1, -1),
    ...inBase64.filter((core) => core.length >= 8),
  ];
  return [...texts.map((text) => Buffer.from(text)), Buffer.from(secret, 'utf16le')];
}

/** `secret in file` for each secret that any file under the folder holds, in any common encoding. */
export function searchFolder(folder: string, secrets: string[]): string[] {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return files.flatMap(({ parentPath, name }) => {
    const bytes = readFileSync(join(parentPath, name));
    return secrets
      .filter((secret) => formsOf(secret).some((form) => bytes.includes(form)))
      .map((secret) => `${secret} in ${name}`);
  });
}
