import type { Overrides, Route } from './agent';
import { atCardOrigin, endpointUrl } from './endpoint-url';

/** Overrides that send every call to the machine that served the card. Empty when they all go there already. */
export function overridesToCardOrigin(routes: readonly Route[], cardUrl: string): Overrides {
  return Object.fromEntries(
    routes.flatMap(({ written, endpoint }) => {
      const declared = endpoint && endpointUrl(written, endpoint.binding, cardUrl);
      const moved = declared && atCardOrigin(declared, endpoint.binding, cardUrl);
      return moved && moved !== declared ? [[written, moved]] : [];
    }),
  );
}
