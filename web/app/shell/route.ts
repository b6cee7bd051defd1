import { signal } from '@preact/signals';

const SCREENS = ['home', 'studio', 'record', 'live', 'room'] as const;
export type Screen = (typeof SCREENS)[number];

const named = () => SCREENS.find((name) => location.hash === `#${name}`) ?? 'home';

export const screen = signal(named());

addEventListener('hashchange', () => {
  screen.value = named();
});

export function go(to: Screen): void {
  screen.value = to;
  location.hash = to;
}
