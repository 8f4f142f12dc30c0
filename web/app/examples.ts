import type { Shared } from '../share';

const SCRIPTS = import.meta.glob<string>('../../examples/*.py', {
  query: '?raw',
  import: 'default',
  eager: true,
});

export interface Example extends Required<Shared> {
  id: string;
  title: string;
  summary: string;
  /** A line of what it shows. */
  sample: string;
}

function example(id: string, title: string, sample: string, summary: string, sizes = {}): Example {
  const script = SCRIPTS[`../../examples/${id}.py`] ?? '';
  return { id, title, sample, summary, name: `${id}.py`, script, shapes: {}, sizes };
}

export const EXAMPLES: [Example, ...Example[]] = [
  example(
    'tour',
    'A first network',
    '(N, 3, 32, 32) → (N, 10)',
    'A small residual classifier, with things to try.',
  ),
  example(
    'inception_v3_forgot_padding',
    'A forgotten padding',
    '8 against 5 on axis 2',
    'One mistake in 300 layers of Inception-v3: its cause, and its fix.',
  ),
  example(
    'unet',
    'U-Net',
    'H % 16 == 0',
    'Its skip connections fit only some image sizes. The sliders mark them.',
    { N: 1, H: 128, W: 96 },
  ),
  example(
    'resnet',
    'ResNet-18',
    '(N, 512, (H + 31) // 32, …)',
    'Shapes and costs as formulas, for images of any size.',
  ),
  example(
    'inception_v3',
    'Inception-v3',
    '(N, 3, 299, 299) → (N, 1000)',
    'The whole network, in blocks that open and close.',
  ),
  example(
    'attention',
    'Attention',
    '(4 * N, T, T)',
    'A transformer block. Follow the heads through its reshapes.',
  ),
  example(
    'lstm',
    'LSTM',
    '(T, N) → (T, N, 1000)',
    'A language model, whose first states take their batch from the words.',
  ),
  example(
    'unknown_batch',
    'An unknown batch',
    '(0, 10, 10, 3)',
    'An open dim stays open, unless the graph settles it.',
  ),
  example(
    'noise',
    'Noise',
    'data + noise',
    'Noise takes the shape of what it is added to, and is fresh at each run.',
  ),
];

export function exampleNamed(id: string): Example | undefined {
  return EXAMPLES.find((each) => each.id === id);
}
