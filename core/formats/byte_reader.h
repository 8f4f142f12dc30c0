#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

#include "core/formats/file.h"
#include "core/graph/tensor.h"

namespace shapewright {

static_assert(std::endian::native == std::endian::little, "files are read without swapping");

// Walks a binary file. Nothing is allocated until the bytes that fill it are known to be there,
// and every Error gives the file and the offset.
class ByteReader {
 public:
  explicit ByteReader(const File& file) : file_(file) {}

  size_t offset() const { return offset_; }
  size_t remaining() const { return file_.bytes.size() - offset_; }
  void Seek(uint64_t offset, std::string_view what);

  // `what` completes "the file ends inside ...".
  std::string_view Take(uint64_t count, std::string_view what);
  template <class T>
  T Read(std::string_view what) {
    T value;
    std::memcpy(&value, Take(sizeof(T), what).data(), sizeof(T));
    return value;
  }
  // A view where the file has an owner and the elements are aligned, and else a copy.
  Tensor TakeTensor(DType dtype, const Ints& shape, std::string_view what);
  // As ByteSize, but with the place in its Error.
  size_t BytesOf(DType dtype, const Ints& shape) const;

  [[noreturn]] void Fail(std::string_view message, std::string code = "bad-file") const;

 private:
  const File& file_;
  size_t offset_ = 0;
};

}  // namespace shapewright
