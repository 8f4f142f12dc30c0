"""The inputs of the real models in ../shared/models/mxnet, for tests and benchmarks."""

Inputs = dict[str, tuple[int | str, ...]]
Sizes = dict[str, int]

IMAGE = ("N", 3, "H", "W")
GREY = ("N", 1, "H", "W")


def sizes(height: int, width: int, other_height: int, other_width: int) -> list[Sizes]:
    return [{"N": 1, "H": height, "W": width}, {"N": 3, "H": other_height, "W": other_width}]


# For each model that MXNet loads: its inputs, and two values of their named sizes.
MODELS: dict[str, tuple[Inputs, list[Sizes]]] = {
    "arcface": ({"data": IMAGE}, sizes(112, 112, 97, 130)),
    "caffenet": ({"data": IMAGE}, sizes(224, 224, 259, 227)),
    "fcn8s": ({"data": IMAGE}, sizes(384, 384, 211, 500)),
    "gluon-bert-qa": (
        {"data0": ("N", "T"), "data1": ("N", "T"), "data2": ("N",)},
        [{"N": 1, "T": 384}, {"N": 3, "T": 384}],
    ),
    "gluon-mask-rcnn-r18": (
        {"data": (1, 3, "H", "W")},
        [{"H": 800, "W": 800}, {"H": 600, "W": 901}],
    ),
    "gluon-resnet18-v1": ({"data": IMAGE}, sizes(224, 224, 161, 300)),
    "gluon-ssd-vgg16": ({"data": IMAGE}, sizes(512, 512, 533, 700)),
    "inception-7": ({"data": IMAGE}, sizes(299, 299, 331, 400)),
    "lffd-plate-small": ({"data": IMAGE}, sizes(480, 640, 255, 301)),
    "lightened-cnn": ({"data": GREY}, sizes(128, 128, 145, 200)),
    "lstm-ptb": (
        {"data": ("T", "N"), "softmax_label": ("T", "N")},
        [{"T": 60, "N": 1}, {"T": 7, "N": 3}],
    ),
    "mobileface-id-v3": ({"data": IMAGE}, sizes(112, 112, 129, 160)),
    "mobileface-yolo3": ({"data": ("N", "H", "W", 3)}, sizes(256, 256, 320, 417)),
    "mtcnn-det1": ({"data": IMAGE}, sizes(12, 12, 51, 80)),
    "mtcnn-det2": ({"data": IMAGE}, sizes(24, 24, 31, 40)),
    "mtcnn-det3": ({"data": IMAGE}, sizes(48, 48, 57, 70)),
    "mxnet-mkldnn-model1": ({"data": IMAGE}, sizes(300, 300, 333, 420)),
    "mxnet-save-000800": ({"data": ("N", "F")}, [{"N": 1, "F": 200}, {"N": 3, "F": 7}]),
    "ncf": ({"data0": ("N",), "data1": ("N",)}, [{"N": 256}, {"N": 3}]),
    "resnet-18-legacy": ({"data": IMAGE}, sizes(224, 224, 161, 300)),
    "resnext-101-64x4d": ({"data": IMAGE}, sizes(224, 224, 161, 300)),
    "squeezenet-v1.1": ({"data": IMAGE}, sizes(224, 224, 161, 300)),
    "tiny-mx20": ({"data": GREY}, sizes(3, 3, 3, 3)),
}

# Those that come with weights, and a shape for their data.
CHECKPOINTS = {
    "lffd-plate-small": (1, 3, 255, 301),
    "mobileface-id-v3": (2, 3, 112, 112),
    "mtcnn-det1": (2, 3, 51, 80),
    "mtcnn-det2": (3, 3, 24, 24),
    "mtcnn-det3": (3, 3, 48, 48),
    "tiny-mx20": (1, 1, 3, 3),
}


def concrete(inputs: Inputs, values: Sizes) -> dict[str, tuple[int, ...]]:
    return {
        name: tuple(values[dim] if isinstance(dim, str) else dim for dim in shape)
        for name, shape in inputs.items()
    }
