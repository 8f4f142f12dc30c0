#pragma once

#include <cstdint>

#include "core/formats/byte_reader.h"
#include "core/graph/tensor.h"

namespace shapewright {

struct SparseArray {
  Ints shape{};
  Tensor values{};
  Tensor indices{};     // Of the stored rows; with `row_starts`, of each value's column.
  Tensor row_starts{};  // Only in compressed sparse row form.
};

// Makes the sparse arrays of one file dense. Their size is a claim that no bytes back, so together
// they may be only so many times larger than the file.
class Densifier {
 public:
  // Errors are reported at the reader's place.
  explicit Densifier(const ByteReader& reader);

  Tensor MakeDense(const SparseArray& array);

 private:
  std::span<const int64_t> IndicesOf(const Tensor& tensor) const;
  size_t CheckIndex(int64_t index, int64_t count) const;
  void ScatterRows(const SparseArray& array, Tensor& dense) const;
  void ScatterCompressedRows(const SparseArray& array, Tensor& dense) const;

  const ByteReader& reader_;
  uint64_t bytes_left_;
};

}  // namespace shapewright
