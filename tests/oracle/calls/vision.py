import numpy as np

from .draw import Call, calls


@calls("UpSampling", stricter=True)
def _(d):
    x, scale = d.images(3), {"scale": d.int(1, 3)}
    if d.flag():
        return Call([x], scale | {"sample_type": "bilinear", "num_filter": 3})
    merging = d.some(multi_input_mode=d.pick("concat", "sum"))
    return Call([x, x + 1][: d.int(1, 2)], scale | {"sample_type": "nearest"} | merging)


@calls("_contrib_BilinearResize2D")
def _(d):
    scales = {"scale_height": d.pick(0.5, 1.5, 2), "scale_width": d.pick(0.7, 3)}
    parity = d.pick("to_even_down", "to_even_up", "to_odd_down", "to_odd_up")
    size = {"height": d.int(1, 9), "width": d.int(1, 9)}
    sizing = d.pick(
        size, scales, scales | {"mode": "odd_scale"}, {"mode": parity}, {"mode": "like"}
    )
    inputs = [d.images() for _ in range(2 if sizing.get("mode") == "like" else 1)]
    return Call(inputs, sizing | d.some(align_corners=d.flag()))


@calls("_image_to_tensor")
def _(d):
    return Call([d.whole(*d.shape(2, 3), d.pick(1, 3), low=0, high=255).astype("uint8")])


@calls("_image_normalize")
def _(d):
    statistics = {"mean": d.pick((0.5,), (0.1, 0.2, 0.3)), "std": d.pick((2,), (1, 2, 3))}
    return Call([d.real(*d.shape(0, 1), 3, *d.shape(2, 2))], statistics)


@calls("GridGenerator")
def _(d):
    affine = Call([d.real(2, 6)], {"transform_type": "affine", "target_shape": d.ints(2, 2, 5)})
    return d.pick(affine, Call([d.images(2)], {"transform_type": "warp"}))


@calls("BilinearSampler")
def _(d):
    x = d.images()
    return Call([x, d.real(len(x), 2, *d.shape(2, 2), low=-1.4, high=1.4)])


@calls("SpatialTransformer", stricter=True)
def _(d):
    x = d.images()
    kinds = {"transform_type": "affine", "sampler_type": "bilinear"}
    return Call([x, d.real(len(x), 6, low=-1, high=1)], kinds | {"target_shape": d.ints(2, 2, 5)})


@calls("Correlation", stricter=True)
def _(d):
    x = d.real(1, 2, *d.ints(2, 6, 9))
    sizes = d.some(kernel_size=3, max_displacement=2, stride1=2, stride2=2, pad_size=d.int(1, 3))
    return Call([x, d.real(*x.shape)], sizes | d.some(is_multiply=d.flag()))


def deformable(d, per_tap):
    groups, stride, pad = d.int(1, 2), d.int(1, 2), d.int(0, 1)
    size = (2 + 2 * pad) // stride + 1, (3 + 2 * pad) // stride + 1
    inputs = [d.real(2, 4, 5, 6), *(d.real(2, 6 * groups * count, *size) for count in per_tap)]
    window = {"kernel": (2, 3), "dilate": (2, 1), "stride": (stride,) * 2, "pad": (pad, pad)}
    filters = {"num_filter": 6, "num_deformable_group": groups} | d.some(
        num_group=2, no_bias=d.flag()
    )
    return Call(inputs, window | filters)


@calls("_contrib_DeformableConvolution", stricter=True)
def _(d):
    return deformable(d, [2])


@calls("_contrib_ModulatedDeformableConvolution", stricter=True)
def _(d):
    return deformable(d, [2, 1])


@calls("ROIPooling")
def _(d):
    x = d.images()
    return Call([x, d.regions(x)], {"pooled_size": d.shape(2, 2), "spatial_scale": 0.5})


@calls("_contrib_ROIAlign")
def _(d):
    x = d.images(12)
    grid = {"pooled_size": d.pick((2, 3), (1, 2), (2, 2)), "spatial_scale": 0.5}
    more = d.some(sample_ratio=d.pick(-1, 2), position_sensitive=d.flag(), aligned=d.flag())
    return Call([x, d.regions(x)], grid | more)


@calls("_contrib_DeformablePSROIPooling")
def _(d):
    x, parts = d.images(16), d.int(2, 3)
    attributes = {
        "pooled_size": d.int(2, 4),
        "group_size": 2,
        "output_dim": 4,
        "spatial_scale": 0.5,
    }
    attributes |= {"part_size": parts} | d.some(sample_per_part=2, trans_std=0.2)
    if d.int(0, 3) == 0:
        return Call([x, d.regions(x)], attributes | {"no_trans": True})
    return Call([x, d.regions(x), d.real(4, d.pick(2, 4), parts, parts)], attributes)


@calls("_contrib_PSROIPooling")
def _(d):
    x = d.images(12)
    grid = d.pick({"pooled_size": 2}, {"pooled_size": 3, "group_size": 2})
    return Call([x, d.regions(x)], grid | {"output_dim": 3, "spatial_scale": 0.5})


def proposal(d, batch):
    """Enough regions score, since MXNet leaves the order of those that do not to chance."""
    size = d.ints(2, 4, 6)
    info = np.tile(np.float32([16 * size[0] - d.pick(0, 9), 16 * size[1], 1.5]), (batch, 1))
    inputs = [d.real(batch, 8, *size, low=0, high=1), d.real(batch, 16, *size) / 4, info]
    attributes = {"scales": (2, 3), "ratios": (0.5, 2), "rpn_pre_nms_top_n": 12, "rpn_min_size": 9}
    attributes |= {"rpn_post_nms_top_n": d.int(3, 12)}
    return Call(
        inputs, attributes | d.some(threshold=0.3, output_score=d.flag(), iou_loss=d.flag())
    )


@calls("_contrib_Proposal")
def _(d):
    return proposal(d, 1)


@calls("_contrib_MultiProposal")
def _(d):
    return proposal(d, 2)


@calls("_contrib_MultiBoxPrior")
def _(d):
    return Call(
        [d.images()],
        d.some(
            sizes=(0.2, 0.5), ratios=(3, 2, 0.5), clip=d.flag(), steps=(0.1, 0.2), offsets=(0, 1)
        ),
    )


@calls("_contrib_MultiBoxTarget", stricter=True)
def _(d):
    batch, anchors, most = d.int(1, 3), d.int(20, 40), d.int(1, 4)
    labels = np.concatenate([d.whole(batch, most, 1, low=0), d.boxes(batch, most)], -1)
    labels[np.arange(most) >= d.whole(batch, 1, low=0, high=most)] = -1
    # MXNet fails where it finds fewer negatives than it wants.
    mining = {"negative_mining_ratio": 1.5, "negative_mining_thresh": 0.6, "overlap_threshold": 0.6}
    attributes = d.pick(mining, d.some(overlap_threshold=d.pick(0, 0.3)))
    attributes |= d.some(ignore_label=-3, variances=(0.5, 1, 2, 3), minimum_negative_samples=2)
    return Call([d.boxes(1, anchors), labels, d.real(batch, 3, anchors)], attributes)


@calls("_contrib_MultiBoxDetection", stricter=True)
def _(d):
    batch, anchors = d.int(1, 2), d.int(1, 14)
    inputs = [
        d.real(batch, 3, anchors, low=0, high=1),
        d.real(batch, 4 * anchors),
        d.boxes(1, anchors),
    ]
    choice = d.some(threshold=0.5, nms_topk=d.int(1, 9), nms_threshold=d.pick(0, 0.2, 0.3))
    return Call(inputs, choice | d.some(clip=d.flag(), force_suppress=d.flag()))


@calls("_contrib_box_nms")
def _(d):
    shape = *d.shape(0, 2), d.int(1, 14)
    columns = [d.whole(*shape, 1, low=-1, high=1), d.real(*shape, 1, low=-0.3), d.boxes(*shape)]
    attributes = d.some(overlap_thresh=0.2, valid_thresh=0.1, topk=d.int(0, 9), id_index=0)
    attributes |= d.some(background_id=d.int(-1, 0), force_suppress=d.flag())
    attributes |= d.some(
        in_format=d.pick("corner", "center"), out_format=d.pick("corner", "center")
    )
    return Call([np.concatenate([*columns, d.real(*shape, d.int(0, 1))], -1)], attributes)


@calls("_contrib_box_iou")
def _(d):
    return Call([d.boxes(*d.shape(1, 2)), d.boxes(*d.shape(1, 2))], d.some(format="center"))


@calls("_contrib_box_decode", stricter=True)
def _(d):
    return Call(
        [d.real(d.int(1, 3), 5, 4), d.boxes(1, 5)],
        d.some(std0=0.1, std3=0.5, clip=0.7, format="corner"),
    )


@calls("_contrib_box_encode", stricter=True)
def _(d):
    return Call(
        [
            d.whole(2, 5, low=-1, high=1),
            d.whole(2, 5, low=0, high=2),
            d.boxes(2, 5),
            d.boxes(2, 3),
            d.real(4),
            d.real(4, low=0.5),
        ]
    )


@calls("_contrib_bipartite_matching")
def _(d):
    return Call([d.any(2)], {"threshold": 0.5} | d.some(is_ascend=d.flag(), topk=d.int(-1, 2)))
