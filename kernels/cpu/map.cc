// Fused elementwise formulas, and copies.

#include <algorithm>
#include <array>
#include <variant>
#include <vector>

#include "kernels/cpu/kernels.h"
#include "kernels/cpu/operands.h"
#include "kernels/cpu/plane_blocks.h"
#include "kernels/cpu/simd/elementwise.h"
#include "kernels/cpu/simd/gemm_tile.h"
#include "kernels/cpu/simd/plane_copy.h"

namespace shapewright::cpu {
namespace {

// A few terms' blocks fit the first-level cache together, and each repays a dispatch.
constexpr size_t kBlockElements = 1024;
constexpr size_t kElementsPerTask = 32 * kBlockElements;

// The blocks of a step, and which of them each task takes.
struct BlockTasks {
  BlockTasks(const Step& step, size_t passes, const ThreadPool& pool)
      : blocks(step.output, step.inputs, kBlockElements) {
    const auto elements = static_cast<size_t>(step.output.size());
    const auto vectors = static_cast<double>(DivideUp(elements, ChosenTileShape().lanes));
    threads = pool.ThreadsFor(2 * vectors * static_cast<double>(passes));
    tasks = Partition(blocks.size(),
                      BalancedBlockCount(DivideUp(elements, kElementsPerTask), 1, threads));
  }

  PlaneBlocks blocks;
  size_t threads;
  Partition tasks;
};

class Copy final : public Kernel {
 public:
  Copy(const Step& step, ThreadPool& pool) : step_(step), pool_(pool), work_(step, 1, pool) {}

  void Run(const Arguments& arguments) const override {
    pool_.ForEach(work_.tasks.size(), work_.threads, [&](size_t task, size_t) {
      CopyBlocks(work_.blocks, work_.tasks[task], step_.inputs[0], InputOf(arguments, 0),
                 step_.output, OutputOf(arguments));
    });
  }

 private:
  const Step& step_;
  ThreadPool& pool_;
  BlockTasks work_;
};

template <class Float>
bool IsContiguous(const Plane<Float>& plane, size_t rows, size_t columns) {
  return (columns == 1 || plane.column_stride == 1) &&
         (rows == 1 || plane.row_stride == static_cast<ptrdiff_t>(columns));
}

// Interprets the formula a block at a time, each term being one vector loop over adjacent elements.
class Map final : public Kernel {
 public:
  Map(const Step& step, ThreadPool& pool)
      : step_(step),
        terms_(std::get<prim::Map>(step.primitive).terms),
        pool_(pool),
        work_(step, terms_.size(), pool),
        registers_(scratch_.Reserve(terms_.size() * kBlockElements, work_.threads)) {}

  size_t scratch_bytes() const override { return scratch_.bytes(); }

  void Run(const Arguments& arguments) const override {
    pool_.ForEach(work_.tasks.size(), work_.threads, [&](size_t task, size_t thread) {
      const Part range = work_.tasks[task];
      Registers registers{registers_.In(arguments, thread)};
      for (size_t index = range.first; index < range.first + range.count; ++index) {
        RunBlock(arguments, work_.blocks[index], registers);
      }
    });
  }

 private:
  // A block's worth of floats for each term.
  struct Registers {
    float* Of(size_t term) const { return floats + term * kBlockElements; }

    // Copies a plane in, unless the register still holds it, as it does a broadcast input.
    const float* Load(size_t term, Plane<const float> plane, size_t rows, size_t columns) {
      Held& last = held[term];
      if (last.from != plane.data || last.columns != columns || last.rows < rows) {
        CopyPlane(plane, {Of(term), static_cast<ptrdiff_t>(columns), 1}, rows, columns);
        last = {plane.data, rows, columns};
      }
      return Of(term);
    }

    struct Held {
      const float* from;
      size_t rows;
      size_t columns;
    };

    float* floats;
    std::array<Held, kMaxTerms> held{};
  };

  void RunBlock(const Arguments& arguments, const PlaneBlocks::Block& block,
                Registers& registers) const {
    const size_t rows = block.rows.count;
    const size_t columns = block.columns.count;
    const Plane<float> output = work_.blocks.Of(block, step_.output, OutputOf(arguments));
    std::array<const float*, kMaxTerms> values;
    for (size_t index = 0; index < terms_.size(); ++index) {
      const MapTerm& term = terms_[index];
      if (term.kind == MapTerm::Kind::kNumber) {
        values[index] = registers.Load(index, {&numbers_[index], 0, 0}, 1, rows * columns);
      } else if (term.kind == MapTerm::Kind::kInput) {
        const size_t input = term.operands[0];
        const auto plane = work_.blocks.Of(block, step_.inputs[input], InputOf(arguments, input));
        values[index] = IsContiguous(plane, rows, columns)
                            ? plane.data
                            : registers.Load(index, plane, rows, columns);
      } else {
        const bool is_output = index + 1 == terms_.size() && IsContiguous(output, rows, columns);
        float* const result = is_output ? output.data : registers.Of(index);
        const auto operand = [&](int i) {
          return values[term.operands[i < ArityOf(term.op) ? i : 0]];
        };
        ApplyToElements(term.op, {operand(0), operand(1), operand(2)}, result, rows * columns);
        if (is_output) return;
        values[index] = result;
      }
    }
    CopyPlane({values[terms_.size() - 1], static_cast<ptrdiff_t>(columns), 1}, output, rows,
              columns);
  }

  static std::vector<float> NumbersOf(const std::vector<MapTerm>& terms) {
    std::vector<float> numbers;
    numbers.reserve(terms.size());
    for (const MapTerm& term : terms) numbers.push_back(static_cast<float>(term.number.real));
    return numbers;
  }

  const Step& step_;
  const std::vector<MapTerm>& terms_;
  std::vector<float> numbers_ = NumbersOf(terms_);
  ThreadPool& pool_;
  BlockTasks work_;
  ScratchLayout scratch_;
  ScratchSlots registers_;
};

}  // namespace

std::unique_ptr<Kernel> PrepareMap(const Step& step, Resources resources) {
  return std::make_unique<Map>(step, resources.pool);
}

std::unique_ptr<Kernel> PrepareCopy(const Step& step, Resources resources) {
  return std::make_unique<Copy>(step, resources.pool);
}

}  // namespace shapewright::cpu
