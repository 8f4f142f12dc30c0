#include "kernels/cpu/panel_gemm.h"

#include <utility>

#include "kernels/cpu/denormals.h"
#include "kernels/cpu/simd/gemm_tile.h"

namespace shapewright::cpu {

PanelGemm::PanelGemm(WindowBoxes boxes, const WeightMatrix& matrix, ThreadPool& pool,
                     ScratchLayout& scratch, size_t repeats)
    : boxes_(std::move(boxes)), layout_(matrix), pool_(pool), repeats_(repeats) {
  const TileShape& tile = layout_.tile();
  const size_t pixels = boxes_.pixel_count();
  if (layout_.chunks().size() == 1) boxes_.JoinAdjacentTaps(layout_.depth());

  // Two multiply-adds a cycle, and no faster than the weights arrive, which is as for four pixels.
  const double vectors = static_cast<double>(layout_.lanes()) / tile.lanes * repeats;
  threads_ =
      pool.ThreadsFor((boxes_.meetings() + 4.0 * matrix.taps) * layout_.depth() * vectors / 2);

  const size_t blocks = BalancedBlockCount(DivideUp(pixels, WindowBoxes::kMaxBlock),
                                           layout_.set_count() * repeats, threads_);
  blocks_ = Partition(pixels, blocks, tile.rows);
  // The larger operand is read once, each thread taking a part, and the smaller stays in cache.
  splits_by_panel_ = layout_.floats() > uint64_t{pixels} * matrix.depth * matrix.groups;
  sums_ = scratch.Reserve(blocks_.largest() * layout_.panels()[0].width, threads_);
}

PackedInput PanelGemm::PackWeights(const Step& step, int input, Packer& packer,
                                   ScratchLayout& scratch, const PixelGrid& matrices) const {
  const size_t panels = layout_.panels().size();
  const uint64_t floats = layout_.floats() * matrices.size();
  const size_t threads = pool_.ThreadsFor(static_cast<double>(floats) / 2);
  const auto pack = [=, this](const float* weights, float* packed) {
    pool_.ForEach(matrices.size() * panels, threads, [&](size_t task, size_t) {
      layout_.Pack(weights + matrices[task / panels].input, layout_.panels()[task % panels],
                   packed + task / panels * layout_.floats());
    });
  };
  Ints format = layout_.Format(PackedInput::kPanels);
  format.push_back(static_cast<int64_t>(matrices.size()));
  return {step, input, packer, scratch, format, floats, pack};
}

void PanelGemm::RunTask(const Operands& operands, size_t task, float* sums) const {
  const size_t sets = layout_.set_count();
  const Part pixels = blocks_[splits_by_panel_ ? task % blocks_.size() : task / sets];
  const size_t set = splits_by_panel_ ? task / blocks_.size() : task % sets;
  WindowBoxes::Block block;
  boxes_.List(pixels, block);
  const size_t tiles = DivideUp(pixels.count, layout_.tile().rows);
  const DenormalsAsZero mode;
  for (const Panel& panel : layout_.Set(set)) {
    RunPanel(operands, block, tiles, panel, sums);
  }
}

void PanelGemm::RunPanel(const Operands& operands, const WindowBoxes::Block& block, size_t tiles,
                         const Panel& panel, float* sums) const {
  const Partition& chunks = layout_.chunks();
  PanelProduct product{};
  product.first_channel = panel.first_channel;
  product.channel_count = panel.channel_count;
  product.prefetch_step = PrefetchStep(panel, tiles);
  for (size_t chunk = 0; chunk < chunks.size(); ++chunk) {
    const Part depth = chunks[chunk];
    const size_t next = layout_.OffsetOf(panel, depth.first + depth.count);
    product.input = operands.input + panel.first_input + depth.first;
    product.depth = depth.count;
    product.weights = operands.weights + layout_.OffsetOf(panel, depth.first);
    product.resumes = chunk > 0;
    product.epilogue = chunk + 1 == chunks.size() ? &operands.epilogue : nullptr;
    product.upcoming = Upcoming(operands.weights, layout_.floats(), next);
    for (const auto& [box, first, count] : block.segments()) {
      product.pixels = {block.pixels + first, count};
      product.runs = box->taps;
      product.sums = sums + first * panel.width;
      MultiplyPanel(product);
    }
  }
}

}  // namespace shapewright::cpu
