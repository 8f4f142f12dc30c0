#include "core/formats/file_kind.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/graph/diagnostic.h"

namespace shapewright {
namespace {

using namespace std::string_view_literals;

struct Signature {
  std::string_view start;
  FileKind kind;
  std::string_view description;
  std::string_view advice{};
};

constexpr std::string_view kDownloadAgain = "download the raw file instead";
constexpr std::string_view kSaveAsUtf8 = "save it as UTF-8";
constexpr std::string_view kUnpack = "unpack it first";

constexpr Signature kBinarySignatures[] = {
    {"\x12\x01\0\0\0\0\0\0"sv, FileKind::kParams, "a .params file of weights"},
    {"PK\3\4", FileKind::kZip, "a zip archive"},
    {"PK\5\6", FileKind::kZip, "an empty zip archive"},
    {"\x93NUMPY", FileKind::kNpy, "a single NumPy array"},
    {"\xFF\xFE", FileKind::kForeign, "UTF-16 text", kSaveAsUtf8},
    {"\xFE\xFF", FileKind::kForeign, "UTF-16 text", kSaveAsUtf8},
    {"\x1F\x8B", FileKind::kForeign, "a gzip archive", kUnpack},
    {"\x80\x02", FileKind::kForeign, "a Python pickle"},
    {"\x80\x03", FileKind::kForeign, "a Python pickle"},
    {"\x80\x04", FileKind::kForeign, "a Python pickle"},
    {"\x80\x05", FileKind::kForeign, "a Python pickle"},
    {"\x89HDF", FileKind::kForeign, "an HDF5 file"},
    {"\x89PNG", FileKind::kForeign, "a PNG image"},
    {"\xFF\xD8\xFF", FileKind::kForeign, "a JPEG image"},
    {"%PDF-", FileKind::kForeign, "a PDF document"},
};

// These may follow a byte order mark and white space.
constexpr Signature kTextSignatures[] = {
    {"{", FileKind::kJson, "JSON text"},
    {"//", FileKind::kForeign, "text that starts with a // comment", "JSON has no comments"},
    {"/*", FileKind::kForeign, "text that starts with a /* comment", "JSON has no comments"},
    {"```", FileKind::kForeign, "a block of Markdown", "remove the ``` lines around it"},
    {"version https://git-lfs", FileKind::kForeign, "a Git LFS pointer",
     "fetch the file itself with `git lfs pull`"},
    {"/annex/objects/", FileKind::kForeign, "a git-annex pointer",
     "fetch the file itself with `git annex get`"},
    {"<?xml", FileKind::kForeign, "an XML document"},
    {"<", FileKind::kForeign, "an HTML page", kDownloadAgain},
};

// A model starts with its `ir_version`, a small number in field 1, and goes on with a field that
// has a length.
bool IsOnnx(std::string_view bytes) {
  return bytes.size() > 2 && bytes[0] == '\x08' && bytes[1] > 0 && bytes[1] < 32 &&
         (bytes[2] & 7) == 2;
}

// The length of a JSON header as 8 bytes, then the header.
bool IsSafetensors(std::string_view bytes) {
  return bytes.size() > 10 && bytes.substr(4, 6) == "\0\0\0\0{\""sv;
}

bool IsBinary(std::string_view bytes) {
  constexpr size_t kSampled = 512;
  return std::ranges::any_of(bytes.substr(0, kSampled),
                             [](unsigned char byte) { return byte < 7; });
}

Signature Identify(std::string_view bytes) {
  for (const Signature& signature : kBinarySignatures) {
    if (bytes.starts_with(signature.start)) return signature;
  }
  if (IsOnnx(bytes)) return {"", FileKind::kForeign, "an ONNX model", "this version reads no ONNX"};
  if (IsSafetensors(bytes)) return {"", FileKind::kForeign, "a safetensors file"};
  if (IsBinary(bytes)) return {"", FileKind::kForeign, "binary data of an unknown kind"};
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.remove_prefix(3);
  bytes.remove_prefix(std::min(bytes.find_first_not_of(" \t\r\n"), bytes.size()));
  if (bytes.empty()) return {"", FileKind::kForeign, "an empty file"};
  for (const Signature& signature : kTextSignatures) {
    if (bytes.starts_with(signature.start)) return signature;
  }
  return {"", FileKind::kScript, "plain text"};
}

}  // namespace

FileKind KindOf(std::string_view bytes) { return Identify(bytes).kind; }

void ThrowWrongKind(const File& file, std::string_view wanted) {
  const Signature found = Identify(file.bytes);
  throw Error("wrong-file", fmt::format("{}: this is {}, not {}{}{}", file.name, found.description,
                                        wanted, found.advice.empty() ? "" : "; ", found.advice));
}

}  // namespace shapewright
