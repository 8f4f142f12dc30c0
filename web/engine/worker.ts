import { serve } from './serve';

serve(self);
postMessage('listening');
