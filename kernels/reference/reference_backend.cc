#include "kernels/reference/reference_backend.h"

#include <stdexcept>
#include <string_view>
#include <variant>

#include "kernels/reference/loops.h"

namespace shapewright {
namespace {

template <class Computation>
class ReferenceKernel final : public Kernel {
 public:
  explicit ReferenceKernel(const Step& step) : step_(step) {}

  void Run(const Arguments& arguments) const override {
    reference::Run(computation(), {step_, arguments});
  }

  size_t scratch_bytes() const override {
    if constexpr (requires { reference::ScratchBytes(computation(), step_); }) {
      return reference::ScratchBytes(computation(), step_);
    } else {
      return 0;
    }
  }

 private:
  const Computation& computation() const { return *std::get_if<Computation>(&step_.primitive); }

  const Step& step_;
};

class ReferenceBackend final : public Backend {
 public:
  std::string_view name() const override { return "reference"; }
  std::unique_ptr<Kernel> Prepare(const Step& step, Packer&) override {
    return MakeReferenceKernel(step);
  }
};

}  // namespace

std::shared_ptr<Backend> MakeReferenceBackend() { return std::make_shared<ReferenceBackend>(); }

std::unique_ptr<Kernel> MakeReferenceKernel(const Step& step) {
  return std::visit(
      [&]<class Kind>(const Kind&) -> std::unique_ptr<Kernel> {
        if constexpr (requires(Kind kind, reference::Call call) { reference::Run(kind, call); }) {
          return std::make_unique<ReferenceKernel<Kind>>(step);
        } else {
          throw std::logic_error("a source or a rearrangement became a step");
        }
      },
      step.primitive);
}

}  // namespace shapewright
