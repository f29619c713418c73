import { Component, type ReactNode } from "react";
import { subscribe } from "../document/state";

/** Keeps a part that cannot draw some file from taking the page with it, which would then fail again at each reload. */
export class Boundary extends Component<{ children: ReactNode }, { error?: unknown }> {
  override state: { error?: unknown } = {};
  private unsubscribe?: () => void;

  static getDerivedStateFromError(error: unknown): { error: unknown } {
    return { error };
  }

  override componentDidMount(): void {
    this.unsubscribe = subscribe(() => this.state.error !== undefined && this.setState({ error: undefined }));
  }

  override componentWillUnmount(): void {
    this.unsubscribe?.();
  }

  override render(): ReactNode {
    const { error } = this.state;
    return error === undefined ? this.props.children : <p className="empty-hint">This part cannot be shown: {String(error)}</p>;
  }
}
