import { layOut, type LayoutRequest } from './layout';

addEventListener('message', ({ data }: MessageEvent<LayoutRequest>) => {
  postMessage(layOut(data));
});
postMessage('listening');
