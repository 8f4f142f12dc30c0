#include "tests/support/file_bytes.h"

#include <gmock/gmock.h>

#include <random>

#include "core/graph/diagnostic.h"

namespace shapewright {

std::string SavedArray(std::initializer_list<int64_t> shape) {
  std::string bytes = Packed<uint32_t>({0xF993FAC9, 0, static_cast<uint32_t>(shape.size())}) +
                      Packed(shape) + Packed<int32_t>({1, 0, 0});
  int64_t count = 1;
  for (const int64_t dim : shape) count *= dim;
  for (int64_t i = 1; i <= count; ++i) bytes += Packed({static_cast<float>(i)});
  return bytes;
}

std::string ParamsBytes(const std::vector<std::string>& arrays,
                        const std::vector<std::string>& names) {
  std::string bytes = Packed<uint64_t>({0x112, 0, arrays.size()});
  for (const std::string& array : arrays) bytes += array;
  bytes += Packed<uint64_t>({names.size()});
  for (const std::string& name : names) bytes += Packed<uint64_t>({name.size()}) + name;
  return bytes;
}

std::string NpyBytes(const std::string& header, const std::string& elements, char version) {
  const std::string dict = "{" + header + "}\n";
  const std::string length = Packed({static_cast<uint32_t>(dict.size())});
  return "\x93NUMPY" + std::string{version, 0} + length.substr(0, version == 1 ? 2 : 4) + dict +
         elements;
}

std::string Written(const std::function<void(const ByteSink&)>& write) {
  std::string bytes;
  write([&](std::string_view piece) { bytes += piece; });
  return bytes;
}

std::string ErrorReading(const std::function<void(const File&)>& read, const std::string& bytes) {
  const std::vector<char> exact(bytes.begin(), bytes.end());  // So that ASan sees an overrun.
  try {
    read({"f", {exact.data(), exact.size()}});
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

void ExpectDamageIsCaught(const std::function<void(const File&)>& read, const std::string& bytes) {
  ASSERT_EQ(ErrorReading(read, bytes), "no error");
  for (size_t length = 0; length < bytes.size(); ++length) {
    ASSERT_THAT(ErrorReading(read, bytes.substr(0, length)), testing::StartsWith("f:")) << length;
  }
  constexpr std::string_view kTelling(
      "\0\1\x7F\x80\xFF"
      "019-,[]{}\"(",
      16);
  std::mt19937 random(1);
  int refused = 0;
  for (int trial = 0; trial < 1500; ++trial) {
    std::string damaged = bytes;
    for (size_t changes = 1 + random() % 3; changes > 0; --changes) {
      const size_t at = random() % damaged.size();
      if (random() % 8 == 0) {
        damaged.erase(at, 1 + random() % 8);
      } else {
        damaged[at] =
            random() % 2 == 0 ? kTelling[random() % kTelling.size()] : static_cast<char>(random());
      }
    }
    const std::string error = ErrorReading(read, damaged);
    if (error == "no error") continue;
    ++refused;
    ASSERT_THAT(error, testing::StartsWith("f")) << "trial " << trial;
  }
  EXPECT_GT(refused, 100);
}

}  // namespace shapewright
