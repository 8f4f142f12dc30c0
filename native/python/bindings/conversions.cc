#include "native/python/bindings/conversions.h"

#include <fmt/format.h>
#include <nanobind/stl/string.h>

#include <memory>
#include <optional>
#include <utility>

#include "core/graph/diagnostic.h"

namespace shapewright::python {
namespace {

std::string Str(nb::handle value) { return nb::cast<std::string>(nb::str(value)); }

bool IsSequence(nb::handle value) {
  return nb::isinstance<nb::tuple>(value) || nb::isinstance<nb::list>(value) ||
         PyRange_Check(value.ptr());
}

void AppendAttribute(nb::handle value, int depth, std::string& text) {
  constexpr int kDeepest = 8;
  if (depth > kDeepest) throw nb::value_error("an attribute is nested too deeply");
  if (!IsSequence(value)) {
    const bool is_plain = PyLong_Check(value.ptr()) || PyUnicode_Check(value.ptr());
    if (!is_plain && nb::hasattr(value, "tolist") &&
        nb::bool_(nb::getattr(value, "ndim", nb::none()))) {
      return AppendAttribute(value.attr("tolist")(), depth + 1, text);
    }
    text += Str(value);
    return;
  }
  const bool is_tuple = nb::isinstance<nb::tuple>(value);
  text += is_tuple ? '(' : '[';
  size_t count = 0;
  for (const nb::handle item : value) {
    constexpr size_t kMostItems = 1 << 20;
    if (count == kMostItems) throw nb::value_error("an attribute has too many items");
    if (count++ > 0) text += ", ";
    AppendAttribute(item, depth + 1, text);
  }
  text += !is_tuple ? "]" : (count == 1 ? ",)" : ")");
}

DimSpec ToDim(nb::handle value) {
  if (value.is_none()) return {};
  if (nb::isinstance<nb::str>(value)) return Str(value);
  int64_t size = 0;
  if (!PyIndex_Check(value.ptr()) || !nb::try_cast(value, size) || size < -1) {
    throw Error("bad-shape", fmt::format("a dim is a whole number, a name or None, not {}",
                                         nb::repr(value).c_str()));
  }
  return size;
}

nb::dlpack::dtype DlpackTypeOf(DType dtype) {
  using enum nb::dlpack::dtype_code;
  const std::string_view name = NameOf(dtype);
  nb::dlpack::dtype_code code = IsFloat(dtype) ? Float : (name.starts_with('u') ? UInt : Int);
  if (dtype == DType::kBool) code = Bool;
  if (dtype == DType::kBfloat16) code = Bfloat;
  return {static_cast<uint8_t>(code), static_cast<uint8_t>(8 * SizeOf(dtype)), 1};
}

}  // namespace

std::string ToAttributeText(nb::handle value) {
  std::string text;
  AppendAttribute(value, 0, text);
  return text;
}

Attributes ToAttributes(nb::handle dict) {
  Attributes attributes;
  if (dict.is_none()) return attributes;
  if (!nb::isinstance<nb::dict>(dict)) throw nb::type_error("attributes come as a dict");
  // A copy, since `str` of a value may change the dict.
  for (const nb::handle entry : nb::borrow<nb::dict>(dict).items()) {
    attributes.push_back({Str(nb::object(entry[0])), ToAttributeText(entry[1])});
  }
  return attributes;
}

ShapeSpec ToShape(nb::handle value) {
  if (nb::isinstance<nb::str>(value)) return ParseShapeSpec(Str(value));
  if (!nb::hasattr(value, "__len__")) return {ToDim(value)};
  ShapeSpec shape;
  for (const nb::handle dim : value) {
    if (shape.size() == kMaxRank) {
      throw Error("bad-shape", fmt::format("a shape has at most {} axes", kMaxRank));
    }
    shape.push_back(ToDim(dim));
  }
  return shape;
}

DType ToDType(nb::handle value) {
  if (nb::isinstance<nb::str>(value)) {
    if (const std::optional<DType> dtype = DTypeNamed(Str(value))) return *dtype;
  }
  const std::string name =
      Str(nb::object(nb::module_::import_("numpy").attr("dtype")(value).attr("name")));
  if (const std::optional<DType> dtype = DTypeNamed(name)) return *dtype;
  throw Error("bad-dtype", fmt::format("no tensor has the dtype {}", name));
}

Tensor ToTensor(const Array& array) {
  const Ints shape(std::span(array.shape_ptr(), array.ndim()));
  for (int code = 0; code < kDTypeCount; ++code) {
    const auto dtype = static_cast<DType>(code);
    if (DlpackTypeOf(dtype) != array.dtype()) continue;
    if (reinterpret_cast<uintptr_t>(array.data()) % SizeOf(dtype) != 0) {
      throw nb::value_error("the array's elements are not aligned");
    }
    return Tensor::View(dtype, shape, const_cast<void*>(array.data()),
                        std::make_shared<const Array>(array));
  }
  throw nb::type_error("no tensor has the array's dtype");
}

nb::str ToText(std::string_view text) {
  return nb::steal<nb::str>(PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "replace"));
}

nb::dict ToDict(const Attributes& attributes) {
  nb::dict dict;
  for (const auto& [key, value] : attributes) dict[ToText(key)] = ToText(value);
  return dict;
}

nb::tuple ToTuple(std::span<const int64_t> sizes) {
  const auto tuple = nb::steal<nb::tuple>(PyTuple_New(std::ssize(sizes)));
  for (Py_ssize_t i = 0; const int64_t size : sizes) {
    PyTuple_SetItem(tuple.ptr(), i++, PyLong_FromLongLong(size));
  }
  return tuple;
}

nb::object ToNumpy(const Tensor& tensor) {
  if (tensor.dtype() == DType::kBfloat16) {
    throw Error("bad-dtype", "NumPy has no bfloat16, so cast that tensor to float32");
  }
  const nb::capsule owner(new Tensor(tensor),
                          [](void* held) noexcept { delete static_cast<Tensor*>(held); });
  const std::vector<size_t> shape(tensor.shape().begin(), tensor.shape().end());
  return nb::ndarray<nb::numpy>(const_cast<std::byte*>(tensor.bytes().data()), shape.size(),
                                shape.data(), owner, nullptr, DlpackTypeOf(tensor.dtype()))
      .cast();
}

}  // namespace shapewright::python
