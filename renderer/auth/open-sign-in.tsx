import { attempt, Button, Dialog, showDialog } from '../ui';
import type { SignInFormProps } from './sign-in-form';
import { saveTyped, typedCredentials } from './typed-credentials';

/** Shows an agent's sign-in. Resolves to true if the user leaves by the button named `then`. */
export async function openSignIn(props: SignInFormProps, then = 'Done'): Promise<boolean> {
  const { SignInForm } = await import('./sign-in-form');
  const left = await showDialog<boolean>((close) => (
    <Dialog
      title={`Sign in to ${props.address.replace(/^https?:\/\//, '')}`}
      width={560}
      onClose={() => close(false)}
      footer={
        <Button variant="primary" onClick={() => attempt(() => saveTyped(props.address).then(() => close(true)))}>
          {then}
        </Button>
      }
    >
      <SignInForm {...props} />
    </Dialog>
  ));
  typedCredentials(props.address).clear();
  return left === true;
}
