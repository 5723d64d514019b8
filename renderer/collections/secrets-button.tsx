import { KeyRound } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Composer } from '../composer/composer-extensions';
import { attempt, Button } from '../ui';
import { useCollections } from './collection-store';
import { placeOf } from './prepare-saved';
import { showSecrets } from './secrets-dialog';

export function SecretsButton({ root, environment }: { root: string; environment?: string }): ReactNode {
  return (
    <Button size="small" icon={KeyRound} onClick={() => attempt(() => showSecrets({ root, path: '', environment }))}>
      Secrets…
    </Button>
  );
}

export function MissingSecretAction({ draft, code }: Composer & { code?: string }): ReactNode {
  const place = placeOf(draft);
  const environment = useCollections(({ environments }) => place && environments[place.root]);
  return code === 'missing-secret' && place && <SecretsButton root={place.root} environment={environment} />;
}
