#include <cstdint>
#include <utility>
#include <vector>

#include "core/ops/family.h"
#include "core/ops/shared/axes.h"

namespace shapewright::mxnet {
namespace {

// States that input 0 holds images and input 1 a row (image, x1, y1, x2, y2) for each region.
// Gives the number of regions and of channels.
std::pair<Dim, Dim> RelateRegions(Relations& r) {
  const Dims regions = r.Ranked(r.Input(1), 2);
  r.Equal(regions[1], 5, {"needs {1} numbers for each region, but gets {0}"});
  return {regions[0], r.Ranked(r.Input(0), 4)[1]};
}

struct RegionGrid {
  Dims pooled_size;
  double spatial_scale = 1;

  void DeclareGrid(auto& s) {
    s.Attr("pooled_size", pooled_size, "The grid's height and width.").Required().AtLeast(1);
    s.Attr("spatial_scale", spatial_scale, "From a region's units to the map's.").Required();
    s.Check(pooled_size.size() == 2, "needs two sizes in `pooled_size`");
    s.Input("data").Input("rois");
  }
};

struct RoiPooling : RegionGrid {
  void Declare(auto& s) {
    s.Op("ROIPooling", "The greatest value in each cell of a grid laid over each region.");
    DeclareGrid(s);
    s.Outputs({"output"}, 1);
  }

  void Relate(Relations& r) const {
    const auto [regions, channels] = RelateRegions(r);
    r.Equal(r.Output(), Joined({regions, channels}, pooled_size));
  }
};

struct RoiAlign : RegionGrid {
  int64_t sample_ratio = -1;
  bool position_sensitive = false;
  bool aligned = false;

  void Declare(auto& s) {
    s.Op("_contrib_ROIAlign", "The interpolated mean of each cell of a grid over each region.");
    DeclareGrid(s);
    s.Attr("sample_ratio", sample_ratio,
           "Samples along a cell's side; by its size if not positive.");
    s.Attr("position_sensitive", position_sensitive, "Give each cell channels of its own.");
    s.Attr("aligned", aligned, "Shift the regions by half a pixel.");
  }

  void Relate(Relations& r) const {
    auto [regions, channels] = RelateRegions(r);
    if (position_sensitive) {
      channels =
          r.Quotient(channels, Product(pooled_size), {"cannot share {0} channels among {1} cells"});
    }
    r.Equal(r.Output(), Joined({regions, channels}, pooled_size));
  }
};

struct PositionSensitivePooling {
  bool deformable = false;
  double spatial_scale = 1;
  Dim output_dim = 1;
  Dim pooled_size = 1;
  Dim group_size = 0;
  int64_t part_size = 0;
  int64_t sample_per_part = 1;
  double trans_std = 0;
  bool no_trans = false;

  static std::vector<PositionSensitivePooling> Variants() { return {{}, {true}}; }

  void Declare(auto& s) {
    s.Op(deformable ? "_contrib_DeformablePSROIPooling" : "_contrib_PSROIPooling",
         "Averages each cell of a grid over each region, from channels of that cell's own.");
    s.Attr("spatial_scale", spatial_scale, "From a region's units to the map's.").Required();
    s.Attr("output_dim", output_dim, "Output channels.").Required().AtLeast(1);
    if (deformable) s.Attr("group_size", group_size, "Channel groups along a side.").Required();
    s.Attr("pooled_size", pooled_size, "The grid's side.").Required().AtLeast(1);
    s.Input("data").Input("rois");
    if (!deformable) {
      s.Attr("group_size", group_size, "Channel groups along a side; pooled_size if 0.");
      return;
    }
    s.Attr("part_size", part_size, "Movable parts along a side; pooled_size if 0.");
    s.Attr("sample_per_part", sample_per_part, "Samples along a part's side.");
    s.Attr("trans_std", trans_std, "Multiplies the offsets.");
    s.Attr("no_trans", no_trans, "Leave out the offsets.");
    s.Input("trans").If(!no_trans).Outputs({"output"}, 1);
  }

  void Relate(Relations& r) const {
    const Dim regions = RelateRegions(r).first;
    if (r.input_count() == 3) r.Rank(r.Input(2), 4);
    r.Equal(r.Output(), {regions, output_dim, pooled_size, pooled_size});
  }
};

struct Proposal {
  bool batched = false;
  int64_t pre_nms_top_n = 6000;
  Dim post_nms_top_n = 300;
  double threshold = 0.7;
  int64_t min_size = 16;
  Floats scales = {4, 8, 16, 32};
  Floats ratios = {0.5, 1, 2};
  int64_t feature_stride = 16;
  bool output_score = false;
  bool iou_loss = false;

  static std::vector<Proposal> Variants() { return {{}, {true}}; }

  void Declare(auto& s) {
    s.Op(batched ? "_contrib_MultiProposal" : "_contrib_Proposal",
         "The best regions from the scores and offsets of a region proposal network.");
    s.Attr("rpn_pre_nms_top_n", pre_nms_top_n, "Regions kept before suppression.");
    s.Attr("rpn_post_nms_top_n", post_nms_top_n, "Regions given for an image.").AtLeast(1);
    s.Attr("threshold", threshold, "The overlap above which a region is suppressed.");
    s.Attr("rpn_min_size", min_size, "The least side of a region.");
    s.Attr("scales", scales, "The anchors' sizes, in strides.");
    s.Attr("ratios", ratios, "The anchors' aspect ratios.");
    s.Attr("feature_stride", feature_stride, "Image pixels for each step of the map.");
    s.Attr("output_score", output_score, "Also give each region's score.");
    s.Attr("iou_loss", iou_loss, "The offsets move corners rather than centres and sizes.");
    s.Input("cls_prob").Input("bbox_pred").Input("im_info");
    output_score ? s.Outputs({"output", "score"}) : s.Outputs({"output"}, 1);
  }

  void Relate(Relations& r) const {
    const Dims scores = r.Ranked(r.Input(), 4);
    r.Equal(r.Input(1), {scores[0], 2 * scores[1], scores[2], scores[3]});
    r.Equal(r.Input(2), {scores[0], 3});
    const Dim regions = batched ? scores[0] * post_nms_top_n : post_nms_top_n;
    r.Equal(r.Output(), {regions, 5});
    if (output_score) r.Equal(r.Output(1), {regions, 1});
  }
};

}  // namespace

struct Regions : OperatorList<RoiPooling, RoiAlign, PositionSensitivePooling, Proposal> {};

}  // namespace shapewright::mxnet

template struct shapewright::Family<shapewright::mxnet::Regions>;
