import { contextBridge, ipcRenderer, webUtils } from 'electron';
import { IPC_CHANNEL, type DesktopBridge } from '../shared/host/link';

const bridge: DesktopBridge = {
  post: (message) => ipcRenderer.send(IPC_CHANNEL, message),
  listen: (listener) => void ipcRenderer.on(IPC_CHANNEL, (_event, message) => listener(message)),
  pathOf: (file) => webUtils.getPathForFile(file as File),
};
contextBridge.exposeInMainWorld('desktop', bridge);
