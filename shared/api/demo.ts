import { z } from 'zod';
import { method } from './method';

export const demoApi = {
  /** Starts the demo agent unless it is running. */
  start: method(z.void()).returns<{ url: string }>(),
};
