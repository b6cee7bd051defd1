import { CircleAlert, CircleCheck, Info, TriangleAlert, X } from 'lucide-preact';
import type { ComponentChildren } from 'preact';
import { IconButton } from './controls.js';

const ICONS = { error: CircleAlert, warning: TriangleAlert, good: CircleCheck, info: Info };

interface Props {
  kind: keyof typeof ICONS;
  children: ComponentChildren;
  action?: ComponentChildren;
  onDismiss?(): void;
}

export function Notice({ kind, children, action, onDismiss }: Props) {
  const Icon = ICONS[kind];
  return (
    <div class={`notice ${kind}`} role={kind === 'error' ? 'alert' : 'status'}>
      <Icon />
      <p>{children}</p>
      {action}
      {onDismiss && <IconButton icon={X} label="Dismiss" onClick={onDismiss} />}
    </div>
  );
}
