import { KeyRound, Network } from 'lucide-react';
import { lazy } from 'react';
import { currentAgent } from '../app/agent-store';
import type { Feature } from '../app/feature';
import { extendCardPage } from '../card/card-extensions';
import { extendComposer } from '../composer/composer-extensions';
import { recoverCall } from './consent';
import { ConnectPanel, InsecureMark, RefusalPanel } from './next-steps';
import { openSignIn } from './open-sign-in';
import { saveTyped } from './typed-credentials';

const AuthSection = lazy(async () => ({ default: (await import('./auth-section')).AuthSection }));
const SignInForm = lazy(async () => ({ default: (await import('./sign-in-form')).SignInForm }));

extendComposer({
  sections: [{ id: 'auth', title: 'Auth', order: 30, Component: AuthSection }],
  prepare: (request) => saveTyped(request.agent).then(() => request),
  recover: recoverCall,
});
extendCardPage({ security: [{ id: 'sign-in', component: ({ agent }) => <SignInForm address={agent.address} /> }] });

export const feature: Feature = {
  topBarItems: [{ id: 'insecure', order: 10, component: InsecureMark }],
  problemPanels: [{ id: 'refusal', component: RefusalPanel }],
  connectPanels: [{ id: 'sign-in', component: ConnectPanel }],
  agentMenu: ({ address }) => [{ label: 'Sign in…', icon: KeyRound, run: () => openSignIn({ address }) }],
  commands: [
    {
      id: 'auth.sign-in',
      title: 'Sign in to the current agent…',
      icon: KeyRound,
      menu: 'Request',
      enabled: () => currentAgent() !== undefined,
      run: () => openSignIn({ address: currentAgent()!.address }),
    },
    {
      id: 'auth.proxy',
      title: 'Proxy…',
      icon: Network,
      menu: 'File',
      run: async () => (await import('./proxy-dialog')).openProxyDialog(),
    },
  ],
};
