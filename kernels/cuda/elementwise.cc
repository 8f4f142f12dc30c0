#include "kernels/cuda/elementwise.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <string>
#include <string_view>
#include <utility>

#include "core/plan/views.h"
#include "kernels/cuda/ways.h"

namespace shapewright::cuda {
namespace {

// Below this, a launch takes longer than the work, so one general kernel serves all layouts.
constexpr int64_t kSmall = 2048;
constexpr size_t kGeneralRank = 4;
// As many as the 4 KB of a kernel's arguments hold. To need more takes over 2^40 elements.
constexpr size_t kMostWords = 512;

std::string_view TypeOf(DType dtype) {
  constexpr std::string_view kTypes[kDTypeCount] = {
      "float", "double",  "Half",     "uint8_t",  "int32_t",  "int8_t", "int64_t",
      "Flag",  "int16_t", "uint16_t", "uint32_t", "uint64_t", "Bfloat"};
  return kTypes[static_cast<size_t>(dtype)];
}

// For elements that are only moved.
View AsBits(View view) {
  constexpr DType kTypes[] = {DType::kUint8, DType::kUint16, DType::kUint32, DType::kUint64};
  view.dtype = kTypes[std::countr_zero(SizeOf(view.dtype))];
  return view;
}

int64_t WordOf(Scalar number, DType dtype) {
  if (dtype == DType::kFloat32) return std::bit_cast<uint32_t>(static_cast<float>(number.real));
  return dtype == DType::kFloat64 ? std::bit_cast<int64_t>(number.real) : number.whole;
}

// The source and the arguments of one kernel. Operand 0 is the output, and all have its shape.
class Generator {
 public:
  Generator(std::vector<View> operands, bool may_pack) : operands_(std::move(operands)) {
    JoinAxes();
    const View& output = operands_[0];
    if (output.size() >= kSmall) {
      const int widest = SizeOf(output.dtype) <= 2 ? 8 : 4;
      for (int width = widest; may_pack && width > 1 && width_ == 1; width /= 2) {
        if (output.HasPacksOf(width)) width_ = width;
      }
    } else {
      for (View& view : operands_) {
        while (view.shape.size() < kGeneralRank) {
          view.shape.insert(view.shape.begin(), 1);
          view.strides.insert(view.strides.begin(), 0);
        }
      }
    }
    ListWords();
  }

  // An expression for the pack of an operand, `shift` elements on.
  std::string Load(size_t operand, std::string_view shift = "0") const {
    const View& view = operands_[operand];
    const bool is_packed = width_ == 1 || view.HasPacksOf(width_);
    const char* const run =
        is_packed ? "Packed" : (view.strides.back() == 0 ? "Repeated" : "Spaced");
    return fmt::format("at.Load<{}, Run::k{}>({}, {})", TypeOf(view.dtype), run, operand, shift);
  }

  // An expression for a word that is passed at launch.
  std::string Pass(int64_t word) {
    words_.push_back(word);
    return fmt::format("words[{}]", words_.size() - 1);
  }

  // `statements` make `y`, the pack of results.
  void Launch(Recipe& recipe, std::string_view statements) {
    const std::string source = fmt::format(R"(#include "kernels/cuda/bodies/strided.h"
using namespace shapewright;
using namespace shapewright::cuda;
constexpr int kWidth = {};
SHAPEWRIGHT_HOST_DEVICE inline void Body(const int64_t* words, int64_t item) {{
const Cursor<{}, kWidth> at(words, item);
{}at.Store(0, y);
}}
SHAPEWRIGHT_KERNEL({})
)",
                                           width_, rank(), statements, words_.size());
    assert(words_.size() <= kMostWords);
    recipe.Add([kernel = recipe.target.device->Compile(source), words = words_, places = places_](
                   Device& device, const Addresses& at) {
      std::array<int64_t, kMostWords> filled;
      std::ranges::copy(words, filled.begin());
      for (const auto& [word, place] : places) {
        filled[word] = reinterpret_cast<int64_t>(at(place).address);
      }
      device.Launch(kernel, std::span(filled).first(words.size()));
    });
  }

 private:
  size_t rank() const { return operands_[0].shape.size(); }

  void JoinAxes() {
    Step step;
    for (const View& view : operands_)
      step.inputs.push_back({view.dtype, view.shape, view.strides});
    step.output = step.inputs[0];
    MergeAxes(step);
    for (size_t i = 0; i < operands_.size(); ++i) {
      operands_[i].shape = step.inputs[i].shape;
      operands_[i].strides = step.inputs[i].strides;
    }
  }

  void ListWords() {
    const View& output = operands_[0];
    words_.push_back(output.size() / width_);
    for (size_t axis = 1; axis < rank(); ++axis) {
      const Divisor dim = Divisor::Of(output.shape[axis] / (axis + 1 == rank() ? width_ : 1));
      words_.insert(words_.end(), {dim.count, static_cast<int64_t>(dim.reciprocal)});
    }
    for (const View& view : operands_) {
      places_.emplace_back(words_.size(), view.place);
      words_.push_back(0);
      words_.insert(words_.end(), view.strides.begin(), view.strides.end());
    }
  }

  std::vector<View> operands_;
  int width_ = 1;
  std::vector<int64_t> words_;
  std::vector<std::pair<size_t, Place>> places_;  // The words that are addresses.
};

void AddMap(Recipe& recipe, const std::vector<MapTerm>& terms, std::vector<View> operands) {
  const DType result = operands[0].dtype;
  const DType wide = WidenedType(result);
  const size_t count = operands.size();
  Generator generator(std::move(operands), true);
  std::string text = fmt::format("using T = {};\nusing Y = {};\n", TypeOf(wide), TypeOf(result));
  for (size_t i = 1; i < count; ++i) {
    text += fmt::format("const auto x{} = {};\n", i - 1, generator.Load(i));
  }
  text += "Pack<Y, kWidth> y;\nSHAPEWRIGHT_UNROLL\nfor (int i = 0; i < kWidth; ++i) {\n";
  for (size_t position = 0; const MapTerm& term : terms) {
    text += fmt::format("const T t{} = ", position++);
    if (term.kind == MapTerm::Kind::kInput) {
      text += fmt::format("Convert<T>(x{}.at[i]", term.operands[0]);
    } else if (term.kind == MapTerm::Kind::kNumber) {
      text += "NumberIn<T>(" + generator.Pass(WordOf(term.number, wide));
    } else {
      text += fmt::format("scalar::Evaluate<T>(ScalarOp{{{}}}", static_cast<int>(term.op));
      for (int i = 0; i < ArityOf(term.op); ++i) text += fmt::format(", t{}", term.operands[i]);
    }
    text += ");\n";
  }
  generator.Launch(recipe,
                   text + fmt::format("y.at[i] = Convert<Y>(t{});\n}}\n", terms.size() - 1));
}

void AddGather(Recipe& recipe, const prim::Gather& gather) {
  View data = AsBits(recipe.Input(0));
  const View output = AsBits(recipe.Output());
  const View indices = recipe.Input(1);
  const int64_t choices = data.shape[gather.axis];
  if (choices == 0) return AddFill(recipe, 0, output);
  const int64_t spacing = std::exchange(data.strides[gather.axis], 0);
  data.shape = output.shape;
  // A pack has one index, as in an embedding, and every choice leaves it as aligned as the first.
  const bool may_pack =
      indices.strides.back() == 0 && output.shape.back() % 8 == 0 && spacing % 8 == 0;
  Generator generator({output, data, indices}, may_pack);
  const std::string count = generator.Pass(choices);
  const std::string index =
      fmt::format("{}Index({}.at[0], {})", gather.mode == IndexMode::kClip ? "Clip" : "Wrap",
                  generator.Load(2), count);
  const std::string shift = index + " * " + generator.Pass(spacing);
  generator.Launch(recipe, fmt::format("const auto y = {};\n", generator.Load(1, shift)));
}

}  // namespace

void AddCopy(Recipe& recipe, const View& from, const View& to) {
  if (to.size() == 0) return;
  const bool converts = from.dtype != to.dtype;
  Generator generator({converts ? to : AsBits(to), converts ? from : AsBits(from)}, true);
  const std::string load = generator.Load(1);
  generator.Launch(
      recipe, converts ? fmt::format("const auto y = ConvertAll<{}>({});\n", TypeOf(to.dtype), load)
                       : fmt::format("const auto y = {};\n", load));
}

void AddFill(Recipe& recipe, Scalar number, const View& to) {
  AddMap(recipe, {{.kind = MapTerm::Kind::kNumber, .number = number}}, {to});
}

View Rearranged(Recipe& recipe, const View& from, View to) {
  Ints format = {static_cast<int64_t>(to.dtype)};
  int64_t extent = 1;
  for (size_t axis = 0; axis < to.shape.size(); ++axis) {
    format.append(Ints{to.shape[axis], from.strides[axis], to.strides[axis]});
    extent += std::max<int64_t>(to.shape[axis] - 1, 0) * to.strides[axis];
  }
  const auto derive = [from, to](Recipe& within, Place source, Place destination) {
    AddCopy(within, {source, from.dtype, from.shape, from.strides},
            {destination, to.dtype, to.shape, to.strides});
  };
  to.place = recipe.Derived(from.place.index, format,
                            extent * static_cast<int64_t>(SizeOf(to.dtype)), derive);
  return to;
}

Ways WaysOf(const prim::Copy&, const Step&, const Target&) {
  return {Always("generated", [](Recipe& r) { AddCopy(r, r.Input(0), r.Output()); })};
}

Ways WaysOf(const prim::Map& map, const Step& step, const Target&) {
  return {Always("generated", [&](Recipe& recipe) {
    std::vector<View> operands = {recipe.Output()};
    for (int i = 0; i < std::ssize(step.inputs); ++i) operands.push_back(recipe.Input(i));
    AddMap(recipe, map.terms, std::move(operands));
  })};
}

Ways WaysOf(const prim::Gather& gather, const Step&, const Target&) {
  return {Always("generated", [&](Recipe& recipe) { AddGather(recipe, gather); })};
}

}  // namespace shapewright::cuda
