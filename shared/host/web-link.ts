import { httpUrl } from '../hosts';
import { UserError } from '../user-error';

/** Any other scheme could start a program or run a script. */
export function webLink(url: string): string {
  const parsed = httpUrl(url);
  if (parsed) return parsed.href;
  throw new UserError('Only http and https links can be opened.');
}
