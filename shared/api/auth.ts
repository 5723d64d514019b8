export const authApi = {};

export interface AuthEvents {
  authChanged: { address: string };
}
