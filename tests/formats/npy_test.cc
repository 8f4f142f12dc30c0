#include "core/formats/npy.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <random>

#include "tests/support/file_bytes.h"

namespace shapewright {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string Header(const std::string& dtype, const std::string& shape, bool fortran = false) {
  return "'descr': " + dtype + ", 'fortran_order': " + (fortran ? "True" : "False") +
         ", 'shape': " + shape + ", ";
}

Tensor Read(const std::string& bytes) { return ReadNpy({"f", bytes}); }

TEST(Npy, ReadsEachVersion) {
  for (const char version : {1, 2, 3}) {
    const Tensor tensor = Read(NpyBytes(Header("'<f4'", "(1, 2)"), Packed({1.5F, -2.F}), version));
    EXPECT_THAT(tensor.shape(), ElementsAre(1, 2));
    EXPECT_THAT(tensor.values<float>(), ElementsAre(1.5F, -2.F));
  }
}

TEST(Npy, ReadsAnyKeyOrderAndPython2Numbers) {
  const Tensor tensor = Read(
      NpyBytes(R"("shape":(2L,),"fortran_order":False,"descr":"=i2")", Packed<int16_t>({7, -1})));
  EXPECT_THAT(tensor.values<int16_t>(), ElementsAre(7, -1));
}

TEST(Npy, ReadsScalarsAndEmptyArrays) {
  EXPECT_THAT(Read(NpyBytes(Header("'<f8'", "()", true), Packed({2.5}))).values<double>(),
              ElementsAre(2.5));
  EXPECT_THAT(Read(NpyBytes(Header("'>f4'", "(3, 0)"), "")).shape(), ElementsAre(3, 0));
}

TEST(Npy, SwapsBigEndianElements) {
  const Tensor tensor = Read(NpyBytes(Header("'>u2'", "(2,)"), "\x01\x02\x03\x04"));
  EXPECT_THAT(tensor.values<uint16_t>(), ElementsAre(0x0102, 0x0304));
}

TEST(Npy, ReordersFortranArrays) {
  const Tensor tensor = Read(NpyBytes(Header("'|u1'", "(2, 3, 2)", true), "agciekbhdjfl"));
  EXPECT_EQ(CharsOf(tensor), "abcdefghijkl");
}

TEST(Npy, WritesWhatNumpyWrites) {
  const float values[] = {1, 2, 3};
  const std::string dict = "{'descr': '<f4', 'fortran_order': False, 'shape': (3,), }";
  EXPECT_EQ(Written([&](const ByteSink& sink) { WriteNpy(Tensor::FromFloats({3}, values), sink); }),
            std::string("\x93NUMPY\x01\x00\x76\x00", 10) + dict +
                std::string(117 - dict.size(), ' ') + "\n" + Packed({1.F, 2.F, 3.F}));
}

TEST(Npy, ReadsBackWhatItWrites) {
  std::mt19937 random(2);
  for (int trial = 0; trial < 100; ++trial) {
    Ints shape(random() % 5, 0);
    for (int64_t& dim : shape) dim = static_cast<int64_t>(random() % 4);
    Tensor tensor(static_cast<DType>(trial % kDTypeCount), shape);
    std::ranges::generate(tensor.mutable_bytes(), [&] { return static_cast<std::byte>(random()); });
    const Tensor copy = Read(Written([&](const ByteSink& sink) { WriteNpy(tensor, sink); }));
    EXPECT_EQ(copy.dtype(), tensor.dtype());
    EXPECT_EQ(copy.shape(), tensor.shape());
    EXPECT_EQ(CharsOf(copy), CharsOf(tensor));
  }
}

TEST(Npy, SaysWhatIsWrong) {
  const std::pair<std::string, const char*> cases[] = {
      {NpyBytes(Header("'|O'", "(1,)"), ""), "the array's dtype is '|O'"},
      {NpyBytes(Header("'<c8'", "(1,)"), ""), "the array's dtype is '<c8'"},
      {NpyBytes(Header("'<f4'", "(1000000,)"), "abc"), "with 3 of its 4000000 bytes"},
      {NpyBytes(Header("'<f4'", "(4294967296, 4294967296)"), ""), "too large"},
      {NpyBytes(Header("'<f4'", "(-1,)"), ""), "cannot have the shape (-1,)"},
      {NpyBytes(Header("'<f4'", "3"), ""), "the shape is not a tuple"},
      {NpyBytes("'descr': '<f4'", ""), "the header has no `fortran_order`"},
      {NpyBytes("", "", 9), "unknown .npy version 9.0"},
      {"\x89PNG", "f: this is a PNG image, not a .npy array"},
  };
  for (const auto& [bytes, error] : cases)
    EXPECT_THAT(ErrorReading(ReadNpy, bytes), HasSubstr(error));
}

TEST(Npy, CatchesDamage) {
  ExpectDamageIsCaught(ReadNpy, NpyBytes(Header("'>i2'", "(2, 3)", true), "abcdefghijkl"));
}

}  // namespace
}  // namespace shapewright
