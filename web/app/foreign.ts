// Code for another framework is answered with the way from there to a file that opens here.
import { prose } from '../views/diagnostics';
import { element, preformatted } from '../views/dom';
import { copyButton } from './page';

interface Framework {
  name: string;
  sign: RegExp;
  steps: { where: string; lines: string[] }[];
}

// MXNet's importer takes only old opsets, and weights that are listed as inputs.
const FROM_ONNX = {
  where: 'Then, in a Python that has `mxnet==1.9.1`, `numpy<1.24` and `onnx<1.15`:',
  lines: [
    'import mxnet as mx',
    'symbol, args, aux = mx.contrib.onnx.import_model("net.onnx")',
    'mx.model.save_checkpoint("net", 0, symbol, args, aux)',
  ],
};
const WITH_NET = 'With your model as `net` and your own input shape';

const FRAMEWORKS: Framework[] = [
  {
    name: 'Gluon',
    sign: /^[^#\n]*(\bgluon(cv|nlp)?\b|\bHybrid(Block|Sequential)\b|\bhybrid_forward\b|\bnn\.Dense\()/m,
    steps: [
      {
        where: `${WITH_NET} (it must be a \`HybridBlock\`, initialized or loaded):`,
        lines: ['net.hybridize()', 'net(mx.nd.zeros((1, 3, 224, 224)))', 'net.export("net")'],
      },
    ],
  },
  {
    name: 'Keras',
    sign: /^[^#\n]*(\bkeras\b|\bimport tensorflow\b|\blayers\.(Conv[123]D|Dense)\(|\.add\((Conv[123]D|Dense)\()/m,
    steps: [
      {
        where: `${WITH_NET}, on the TensorFlow back end:`,
        lines: [
          'import tensorflow as tf, tf2onnx',
          'data = tf.TensorSpec((1, 224, 224, 3), name="data")',
          'tf2onnx.convert.from_function(tf.function(net), [data], opset=8, output_path="net.onnx")',
        ],
      },
      FROM_ONNX,
    ],
  },
  {
    name: 'PyTorch',
    sign: /^[^#\n]*(\b(import|from) torch|\btorch\.\w|\bnn\.(Module|Linear|Conv[123]d)\b)/m,
    steps: [
      {
        where: `${WITH_NET}:`,
        lines: [
          'example = torch.zeros(1, 3, 224, 224)',
          'torch.onnx.export(net.eval(), (example,), "net.onnx", input_names=["data"],',
          '                  opset_version=10, keep_initializers_as_inputs=True, dynamo=False)',
        ],
      },
      FROM_ONNX,
    ],
  },
  {
    name: 'R',
    sign: /^\s*((library|require)\(["']?mxnet|[\w.]+\s*<-\s*mx\.\w|.*mx\.symbol\.\w+\(.*=\s*c\()/m,
    steps: [
      {
        where: 'In R, where `net` is your symbol:',
        lines: ['mx.symbol.save(net, "net-symbol.json")'],
      },
    ],
  },
];

/** Undefined where the text shows no sign of another framework. */
export function foreignAdvice(text: string): HTMLElement | undefined {
  const start = text.slice(0, 20_000).replace(/^(.{300}).+/gm, '$1');
  const framework = FRAMEWORKS.find(({ sign }) => sign.test(start));
  if (!framework) return undefined;
  const steps = framework.steps.flatMap(({ where, lines }) => [
    element('p', {}, ...prose(where)),
    element('div', {}, preformatted(lines.join('\n')), copyButton(lines.join('\n'))),
  ]);
  return element(
    'div',
    { className: 'foreign' },
    element('h2', {}, `This looks like ${framework.name}. Export it, and drop the files here.`),
    ...steps,
    element('p', {}, ...prose('Open `net-symbol.json`, with `net-0000.params` if there is one.')),
  );
}
