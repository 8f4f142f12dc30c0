#include "core/formats/byte_reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/graph/diagnostic.h"

namespace shapewright {

void ByteReader::Seek(uint64_t offset, std::string_view what) {
  if (offset > file_.bytes.size()) {
    Fail(fmt::format("{} is said to be at byte {}, past the end of the file", what, offset));
  }
  offset_ = static_cast<size_t>(offset);
}

std::string_view ByteReader::Take(uint64_t count, std::string_view what) {
  if (count > remaining()) {
    Fail(fmt::format("the file ends inside {}, with {} of its {} bytes; it may be truncated", what,
                     remaining(), count),
         "truncated-file");
  }
  const std::string_view bytes = file_.bytes.substr(offset_, static_cast<size_t>(count));
  offset_ += bytes.size();
  return bytes;
}

size_t ByteReader::BytesOf(DType dtype, const Ints& shape) const {
  try {
    return ByteSize(dtype, shape);
  } catch (const Error& error) {
    Fail(error.diagnostic().message, error.diagnostic().code);
  }
}

Tensor ByteReader::TakeTensor(DType dtype, const Ints& shape, std::string_view what) {
  const std::string_view bytes = Take(BytesOf(dtype, shape), what);
  if (file_.owner && reinterpret_cast<uintptr_t>(bytes.data()) % SizeOf(dtype) == 0) {
    return Tensor::View(dtype, shape, const_cast<char*>(bytes.data()), file_.owner);
  }
  Tensor copy = Tensor::Uninitialized(dtype, shape);
  std::ranges::copy(std::as_bytes(std::span(bytes)), copy.mutable_bytes().begin());
  return copy;
}

void ByteReader::Fail(std::string_view message, std::string code) const {
  throw Error(std::move(code), fmt::format("{}: at byte {}: {}", file_.name, offset_, message));
}

}  // namespace shapewright
