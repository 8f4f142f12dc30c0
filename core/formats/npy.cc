#include "core/formats/npy.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <optional>
#include <string>

#include "core/formats/byte_reader.h"
#include "core/formats/file_kind.h"
#include "core/graph/shape_spec.h"

namespace shapewright {
namespace {

constexpr std::string_view kMagic = "\x93NUMPY";

// By dtype code. NumPy has no bfloat16, and MXNet saves it as a record with one field.
constexpr std::string_view kDescriptions[kDTypeCount] = {
    "'<f4'",
    "'<f8'",
    "'<f2'",
    "'|u1'",
    "'<i4'",
    "'|i1'",
    "'<i8'",
    "'|b1'",
    "'<i2'",
    "'<u2'",
    "'<u4'",
    "'<u8'",
    "[('bfloat16', '<u2')]",
};

struct Header {
  DType dtype = DType::kFloat32;
  bool big_endian = false;
  bool fortran_order = false;
  Ints shape;
};

// The header is a Python dict. Gives the text from the value of `key` on, which is not empty.
std::string_view ValueOf(const ByteReader& reader, std::string_view header, std::string_view key) {
  const size_t start = header.find_first_not_of(": ", header.find(':', header.find(key)));
  if (start == std::string_view::npos) reader.Fail(fmt::format("the header has no `{}`", key));
  return header.substr(start);
}

void ParseDescription(const ByteReader& reader, std::string_view text, Header& header) {
  text = text.substr(0, text.find(text[0] == '[' ? ']' : text[0], 1) + 1);
  for (int code = 0; code < kDTypeCount; ++code) {
    const std::string_view known = kDescriptions[code];
    const bool differs_only_in_order =
        text.size() == 5 && known.size() == 5 && text.substr(2, 2) == known.substr(2, 2);
    if (text == known || differs_only_in_order) {
      header.dtype = static_cast<DType>(code);
      header.big_endian = text[1] == '>';
      return;
    }
  }
  constexpr size_t kMostQuoted = 40;
  reader.Fail(
      fmt::format("the array's dtype is {}; only bool, integers and float16 to float64 "
                  "can be read",
                  text.substr(0, kMostQuoted)));
}

Ints ParseShape(const ByteReader& reader, std::string_view text) {
  const size_t end = text.find(')');
  if (text[0] != '(' || end == std::string_view::npos) reader.Fail("the shape is not a tuple");
  Ints shape;
  // Python 2 wrote an L after each number.
  for (size_t at = 1; (at = text.find_first_not_of(", L", at)) < end;) {
    int64_t dim = 0;
    const auto [next, error] = std::from_chars(text.data() + at, text.data() + end, dim);
    if (error != std::errc()) reader.Fail("the shape holds something other than a 64-bit size");
    if (shape.size() == kMaxRank) reader.Fail(fmt::format("the array has over {} axes", kMaxRank));
    shape.push_back(dim);
    at = static_cast<size_t>(next - text.data());
  }
  return shape;
}

Header ReadHeader(ByteReader& reader) {
  constexpr std::string_view kWhat = "the header";
  reader.Take(kMagic.size(), kWhat);
  const auto major = reader.Read<uint8_t>(kWhat);
  const auto minor = reader.Read<uint8_t>(kWhat);
  if (major < 1 || major > 3) reader.Fail(fmt::format("unknown .npy version {}.{}", major, minor));
  const std::string_view text =
      reader.Take(major == 1 ? reader.Read<uint16_t>(kWhat) : reader.Read<uint32_t>(kWhat), kWhat);
  Header header;
  ParseDescription(reader, ValueOf(reader, text, "descr"), header);
  const std::string_view order = ValueOf(reader, text, "fortran_order");
  header.fortran_order = order.starts_with("True");
  if (!header.fortran_order && !order.starts_with("False")) {
    reader.Fail("`fortran_order` is neither True nor False");
  }
  header.shape = ParseShape(reader, ValueOf(reader, text, "shape"));
  return header;
}

Tensor ToRowMajorLittleEndian(std::string_view stored, const Header& header) {
  const Ints& shape = header.shape;
  Tensor tensor = Tensor::Uninitialized(header.dtype, shape);
  if (tensor.size() == 0) return tensor;
  const size_t width = SizeOf(header.dtype);
  Ints strides(shape.size(), 0);
  auto stride = static_cast<int64_t>(width);
  for (size_t i = 0; i < shape.size(); ++i) {
    const size_t axis = header.fortran_order ? i : shape.size() - 1 - i;
    strides[axis] = stride;
    stride *= shape[axis];
  }
  char* out = reinterpret_cast<char*>(tensor.mutable_bytes().data());
  Ints index(shape.size(), 0);
  int64_t offset = 0;
  for (size_t element = 0; element < tensor.size(); ++element) {
    const char* const in = stored.data() + offset;
    out = header.big_endian ? std::reverse_copy(in, in + width, out) : std::copy_n(in, width, out);
    for (size_t axis = shape.size(); axis-- > 0;) {
      offset += strides[axis];
      if (++index[axis] < shape[axis]) break;
      offset -= strides[axis] * shape[axis];
      index[axis] = 0;
    }
  }
  return tensor;
}

}  // namespace

Tensor ReadNpy(const File& file) {
  if (KindOf(file.bytes) != FileKind::kNpy) ThrowWrongKind(file, "a .npy array");
  ByteReader reader(file);
  const Header header = ReadHeader(reader);
  constexpr std::string_view kWhat = "the array's elements";
  if (!header.big_endian && !header.fortran_order) {
    return reader.TakeTensor(header.dtype, header.shape, kWhat);
  }
  return ToRowMajorLittleEndian(reader.Take(reader.BytesOf(header.dtype, header.shape), kWhat),
                                header);
}

void WriteNpy(const Tensor& tensor, const ByteSink& sink) {
  std::string header = fmt::format("{{'descr': {}, 'fortran_order': False, 'shape': {}, }}",
                                   kDescriptions[static_cast<int>(tensor.dtype())],
                                   ToString(std::span<const int64_t>(tensor.shape())));
  constexpr size_t kAlignment = 64;
  constexpr size_t kPreamble = kMagic.size() + 4;  // With the version and the header's length.
  header.append(kAlignment - 1 - (kPreamble + header.size()) % kAlignment, ' ').push_back('\n');
  const char version_and_length[] = {1, 0, static_cast<char>(header.size() & 0xFF),
                                     static_cast<char>(header.size() >> 8)};
  sink(std::string(kMagic).append(version_and_length, sizeof(version_and_length)).append(header));
  sink(CharsOf(tensor));
}

}  // namespace shapewright
