import { productName, version } from '../../package.json';

export const CREATOR = { name: productName, version };
