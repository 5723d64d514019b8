import { Button, Dialog, showDialog } from '../ui';
import type { SignInFormProps } from './sign-in-form';

/** Shows an agent's sign-in. Resolves to true if the user leaves by the button named `then`. */
export async function openSignIn(props: SignInFormProps, then = 'Done'): Promise<boolean> {
  const { SignInForm } = await import('./sign-in-form');
  const left = await showDialog<boolean>((close) => (
    <Dialog
      title={`Sign in to ${props.address.replace(/^https?:\/\//, '')}`}
      width={560}
      onClose={() => close(false)}
      footer={
        <Button variant="primary" onClick={() => close(true)}>
          {then}
        </Button>
      }
    >
      <SignInForm {...props} />
    </Dialog>
  ));
  return left === true;
}
