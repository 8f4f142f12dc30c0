#include "native/python/bindings/origins.h"

#include <nanobind/stl/string.h>

#include <array>
#include <map>
#include <string>
#include <utility>

#include "native/python/bindings/parts.h"

namespace shapewright::python {
namespace {

namespace nb = nanobind;
using namespace nb::literals;  // NOLINT(google-build-using-namespace)

// Wrappers, since a shared pointer from Python would need the GIL to be freed.
struct Origin {
  std::shared_ptr<const CallSite> site;
};
struct SourceText {
  std::shared_ptr<const Source> source;
};

// The innermost frames: the code of each, and how far it has come.
constexpr size_t kFrames = 8;
using Stack = std::array<std::pair<PyCodeObject*, int>, kFrames>;

int PositionIn(PyFrameObject* frame) {
#if PY_VERSION_HEX >= 0x030B0000
  return PyFrame_GetLasti(frame);
#else
  return PyFrame_GetLineNumber(frame);
#endif
}

}  // namespace

// Layers repeat, so Python is asked only once for each stack.
std::shared_ptr<const CallSite> CurrentOrigin() {
  constexpr size_t kMostKept = 20'000;
  struct Known {
    std::array<nb::object, kFrames> codes;  // Held, so that their addresses are not used again.
    std::shared_ptr<const CallSite> site;
  };
  static auto& known = *new std::map<Stack, Known>;
  Stack stack{};
  Known found;
  nb::object held = nb::borrow(reinterpret_cast<PyObject*>(PyEval_GetFrame()));
  for (size_t i = 0; i < kFrames && held.is_valid(); ++i) {
    auto* const frame = reinterpret_cast<PyFrameObject*>(held.ptr());
    stack[i] = {PyFrame_GetCode(frame), PositionIn(frame)};
    found.codes[i] = nb::steal(reinterpret_cast<PyObject*>(stack[i].first));
    held = nb::steal(reinterpret_cast<PyObject*>(PyFrame_GetBack(frame)));
  }
  if (const auto entry = known.find(stack); entry != known.end()) return entry->second.site;
  const nb::object origin = nb::module_::import_("shapewright._origins").attr("find")(kFrames);
  if (!origin.is_none()) found.site = nb::cast<const Origin&>(origin).site;
  if (known.size() >= kMostKept) std::exchange(known, {});
  return known.emplace(stack, std::move(found)).first->second.site;
}

void BindOrigins(nb::module_& module) {
  nb::class_<SourceText>(module, "Source")
      .def("__init__", [](SourceText* self, std::string name, const nb::bytes& text) {
        new (self) SourceText{std::make_shared<const Source>(
            std::move(name), std::string(text.c_str(), text.size()))};
      });
  nb::class_<Origin>(module, "Origin")
      .def(
          "__init__",
          [](Origin* self, const SourceText& text, uint32_t begin, uint32_t end,
             const Origin* caller) {
            if (begin > end || end > text.source->text().size()) throw nb::index_error();
            new (self) Origin{std::make_shared<const CallSite>(
                CallSite{{text.source, {begin, end}},
                         {begin, begin},
                         false,
                         false,
                         {},
                         caller != nullptr ? caller->site : nullptr})};
          },
          "source"_a, "begin"_a, "end"_a, "caller"_a.none());
}

}  // namespace shapewright::python
