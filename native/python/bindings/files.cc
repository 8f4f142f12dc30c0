#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <utility>

#include "core/formats/params.h"
#include "core/formats/symbol_json.h"
#include "native/python/bindings/conversions.h"
#include "native/python/bindings/parts.h"

namespace shapewright::python {

void BindFiles(nb::module_& module) {
  module.def("read_symbol", [](std::string name, const nb::bytes& text) {
    return CurrentScope().Import(ReadSymbolJson({std::move(name), {text.c_str(), text.size()}}),
                                 FindCustom);
  });
  module.def("write_symbol",
             [](const Symbol& symbol) { return ToText(WriteSymbolJson(GraphOf(symbol))); });

  // The arrays may be views of `contents`. A placeholder is None.
  module.def("read_arrays", [](std::string name, const Array& contents) {
    const auto owner = std::make_shared<const Tensor>(ToTensor(contents));
    const SavedArrays saved = ReadArrays({std::move(name), CharsOf(*owner), owner});
    nb::list arrays;
    for (const Tensor& array : saved.arrays) arrays.append(array ? ToNumpy(array) : nb::none());
    return std::pair(arrays, saved.names);
  });
  module.def("write_arrays", [](const std::vector<Array>& arrays, std::vector<std::string> names,
                                const nb::callable& write) {
    if (!names.empty() && names.size() != arrays.size()) throw nb::value_error("a name is missing");
    SavedArrays saved = {.names = std::move(names)};
    for (const Array& array : arrays) saved.arrays.push_back(ToTensor(array));
    WriteArrays(saved, CurrentScope().shape_mode(),
                [&](std::string_view piece) { write(nb::bytes(piece.data(), piece.size())); });
  });
}

}  // namespace shapewright::python
