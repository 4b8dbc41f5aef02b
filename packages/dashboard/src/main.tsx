import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { redeemLink } from './api/session.ts';
import { App } from './shell/app.tsx';

// A link that is pasted into an open tab changes only the fragment, and loads nothing.
addEventListener('hashchange', () => void redeemLink());
await redeemLink();

createRoot(document.getElementById('root') as HTMLElement).render(
  <StrictMode>
    <App />
  </StrictMode>,
);
