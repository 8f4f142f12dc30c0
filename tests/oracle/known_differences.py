"""Where an altered call may differ from MXNet's. docs/operators.md gives the same in words.

An entry is "operator:what", where `what` is "dtype", "rank" or an attribute, and `*` is any text.
"""

import re
from fnmatch import fnmatchcase

import numpy as np

# MXNet runs these, and we refuse them.
REFUSED = [
    # A number that is out of range, which MXNet passes over or takes as it comes.
    "Reshape:target_shape _split_v2:indices _split_v2:sections _npi_hsplit:indices",
    "_npi_hsplit:sections _eye:M _contrib_arange_like:repeat _image_crop:[xy] Pooling*:kernel",
    "Pad:pad_width _npi_pad:pad_width *Convolution*:pad Pooling*:pad *ravel_*index:shape",
    "_contrib_BilinearResize2D:scale_* _random_negative_binomial*:p _npi_eig*h:UPLO",
    "*RegressionOutput:grad_scale SpatialTransformer:target_shape _npi_multinomial:n",
    # More sizes than there are axes.
    "_contrib_AdaptiveAvgPooling2D:output_size Convolution_v1:dilate Deconvolution:target_shape",
    # An axis that is out of range or repeated.
    "transpose:axes _np_squeeze:axis _contrib_index_array:axes _contrib_index_array:rank",
    "_npi_tensorsolve:a_axes _npi_tensordot:?_axes_summed reverse:axis",
    # Sizes that do not fit together, so that MXNet reads too little or too much.
    "*PSROIPooling:*_size *PSROIPooling:output_dim *PSROIPooling:sample_per_part",
    "_contrib_interleaved_*:heads _npi_identity:shape _npi_pad:rank _contrib_MultiBoxPrior:rank",
    "Pad:mode Pad:constant_value Convolution_v1:stride _npi_ediff1d:to_*",
    # MXNet hands OpenCV these as float64.
    "_cvimresize:dtype _image_resize:dtype",
]

# MXNet's inference refuses these, and they mean here what they do elsewhere.
ACCEPTED = [
    "broadcast_axis:axis Dropout:axes Pooling:kernel _np_m[ai][xn]:axis _np_diagflat:rank",
    "_npi_arange:infer_range _npi_insert_slice:step _npi_pad:rank _contrib_count_sketch:rank",
    "_npi_boolean_mask_assign_tensor:rank _image_normalize:mean _image_normalize:std",
    "amp_multicast:num_outputs CTCLoss:use_*_lengths multi_*:num_arrays moments:axes",
    "_random_negative_binomial*:k",
]

# MXNet's numbers are wrong for these, or are not meant to be the same.
OTHER_VALUES = [
    # It draws at random.
    "Dropout:mode _image_random_*:m??_factor",
    # It reads memory that it has not written, or that lies outside an input.
    "BatchNorm_v1:output_mean_var _contrib_SyncBatchNorm:output_mean_var",
    "Sequence*:use_sequence_length CTCLoss:blank_label",
    # The answer is not defined, or is not the only one.
    "_contrib_*Proposal:ratios _npi_std:ddof _npi_var:ddof _npi_norm:ord _linalg_gelqf:rank",
]

# The same, where the data is not of floats.
OTHER_WHOLE_VALUES = [
    # NumPy is followed.
    "_npi_around:* _npi_std:* _npi_var:* _npi_*equal_scalar:dtype _npi_less_scalar:dtype",
    "_npi_greater_scalar:dtype",
    # MXNet's sums truncate or overflow on the way.
    "norm:dtype _npi_norm:dtype moments:dtype _contrib_hawkesll:dtype",
    # MXNet hands OpenCV the wrong type, or truncates what is a hair below a whole number.
    "_cv*:dtype _image_resize:dtype _image_random_hue:dtype",
]


def lists(exceptions, op, what):
    return any(fnmatchcase(f"{op}:{what}", entry) for entry in " ".join(exceptions).split())


def is_leniency(what, call, refusal):
    """An operator takes dtypes that MXNet has no kernel for, and a tuple takes None for ()."""
    if what == "dtype":
        return re.search("[Uu]nsupported|only support|not support|should be float", refusal)
    return call.attributes.get(what, ...) is None and "Invalid Parameter format" not in refusal


def has_other_tensors(op, what, call):
    # MXNet leaves room for only the first axis.
    return op == "_unravel_index" and call.inputs[0].ndim > 1


def has_other_values(op, what, call):
    if op in ("argsort", "topk"):
        return np.unique(call.inputs[0]).size < call.inputs[0].size  # Ties keep their order here.
    if op == "_contrib_arange_like" and call.inputs[0].dtype == np.float16:
        return True  # MXNet truncates the start.
    if "power" in op and call.inputs[0].dtype in (np.int8, np.uint8):
        return True  # A power that overflows wraps here, and goes through a float in MXNet.
    is_whole = any(array.dtype.kind != "f" for array in call.inputs)
    return lists(OTHER_VALUES + (OTHER_WHOLE_VALUES if is_whole else []), op, what)


def defined_elements(output):
    """x86 makes the least integer of a NaN or an infinity, where C++ leaves it open."""
    if output.dtype in (np.int32, np.int64):
        return output != np.iinfo(output.dtype).min
    return np.full(output.shape, True)
