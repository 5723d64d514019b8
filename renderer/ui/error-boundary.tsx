import { Bug } from 'lucide-react';
import { Component, Suspense, type ReactNode } from 'react';
import { messageOf } from '../../shared/user-error';
import { Button } from './button';
import { EmptyState, Loading } from './feedback';

/** Keeps a failure, and the loading of a lazy component, inside one pane. `quiet` shows nothing while it loads. */
export class ErrorBoundary extends Component<{ quiet?: boolean; children: ReactNode }, { failure?: string }> {
  override state: { failure?: string } = {};

  static getDerivedStateFromError(error: unknown): { failure: string } {
    return { failure: messageOf(error) };
  }

  override render(): ReactNode {
    const { failure } = this.state;
    if (failure === undefined)
      return <Suspense fallback={!this.props.quiet && <Loading />}>{this.props.children}</Suspense>;
    const retry = <Button onClick={() => this.setState({ failure: undefined })}>Try again</Button>;
    return (
      <EmptyState icon={Bug} tone="danger" title="This pane could not be shown" actions={retry}>
        {failure}
      </EmptyState>
    );
  }
}
