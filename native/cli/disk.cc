#include "native/cli/disk.h"

#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <map>
#include <memory>
#include <system_error>
#include <utility>

#include "core/formats/npy.h"
#include "core/formats/utf8.h"
#include "core/graph/diagnostic.h"
#include "core/report/text.h"

namespace shapewright::cli {
namespace {

struct CloseStream {
  void operator()(std::FILE* stream) const { std::fclose(stream); }
};
using Stream = std::unique_ptr<std::FILE, CloseStream>;

[[noreturn]] void FailToRead(const std::string& path) {
  throw Error("cannot-read", fmt::format("cannot read {}: {}", path, std::strerror(errno)));
}

[[noreturn]] void FailToWrite(const std::filesystem::path& path, int code) {
  throw Error("cannot-write",
              fmt::format("cannot write {}: {}", path.string(), std::strerror(code)));
}

File ReadStream(const std::string& name, std::FILE* stream) {
  constexpr size_t kLongest = size_t{1} << 30;  // A device may never end.
  std::string contents;
  char block[1 << 16];
  while (const size_t count = std::fread(block, 1, sizeof(block), stream)) {
    if (contents.size() + count > kLongest) {
      throw Error("limit-exceeded", name + ": a pipe may bring at most 1 GiB; use a file");
    }
    contents.append(block, count);
  }
  if (std::ferror(stream) != 0) FailToRead(name);
  return File::Holding(name, std::move(contents));
}

std::string WithoutUnsafeCharacters(std::string_view name) {
  constexpr size_t kLongest = 200;  // File systems allow 255 bytes.
  std::string safe = name.empty() || name.front() == '.' || name.front() == '-' ? "_" : "";
  while (!name.empty() && safe.size() < kLongest) {
    const std::string_view before = name;
    const char32_t code = TakeCodePoint(name);
    const std::string_view character = before.substr(0, before.size() - name.size());
    safe += code == '/' || code == '\\' || Printable(character) != character ? "_" : character;
  }
  return safe;
}

std::string Lowered(std::string text) {
  for (char& byte : text) byte = static_cast<char>(std::tolower(static_cast<unsigned char>(byte)));
  return text;
}

}  // namespace

File ReadFile(const std::string& path) {
  if (path == "-") return ReadStream("<stdin>", stdin);
  const Stream stream(std::fopen(path.c_str(), "rb"));
  struct stat status = {};
  if (!stream || fstat(fileno(stream.get()), &status) != 0) FailToRead(path);
  if (!S_ISREG(status.st_mode) || status.st_size == 0) return ReadStream(path, stream.get());
  const auto size = static_cast<size_t>(status.st_size);
  void* const bytes =
      mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE, fileno(stream.get()), 0);
  if (bytes == MAP_FAILED) FailToRead(path);
  return {path,
          {static_cast<const char*>(bytes), size},
          std::shared_ptr<void>(bytes, [size](void* mapped) { munmap(mapped, size); })};
}

OutputFiles::~OutputFiles() {
  for (const Staged& file : staged_) unlink(file.temporary.c_str());
}

void OutputFiles::Write(const std::filesystem::path& path,
                        const std::function<void(const ByteSink&)>& write) {
  const std::filesystem::path folder = path.parent_path();
  std::error_code error;
  if (!folder.empty()) std::filesystem::create_directories(folder, error);
  if (error) FailToWrite(folder, error.value());
  if (std::filesystem::is_directory(path, error)) FailToWrite(path, EISDIR);
  const auto temporary = folder / fmt::format(".shapewright-{}-{}.tmp", getpid(), staged_.size());
  Stream stream(std::fopen(temporary.c_str(), "wbx"));
  if (!stream) FailToWrite(path, errno);
  staged_.push_back({temporary, path});
  struct stat old = {};
  if (stat(path.c_str(), &old) == 0 && fchmod(fileno(stream.get()), old.st_mode & 0777) != 0) {
    FailToWrite(path, errno);
  }
  write([&](std::string_view bytes) {
    if (std::fwrite(bytes.data(), 1, bytes.size(), stream.get()) != bytes.size()) {
      FailToWrite(path, errno);
    }
  });
  if (std::fclose(stream.release()) != 0) FailToWrite(path, errno);
}

void OutputFiles::Commit() {
  for (const auto& [temporary, destination] : staged_) {
    if (std::rename(temporary.c_str(), destination.c_str()) != 0) FailToWrite(destination, errno);
  }
  staged_.clear();
}

void RewriteFile(const std::string& path, std::string_view contents) {
  if (path == "-" || !std::filesystem::is_regular_file(path)) {
    throw Error("cannot-write", fmt::format("cannot write {}: it is not a regular file", path));
  }
  if (access(path.c_str(), W_OK) != 0) FailToWrite(path, errno);
  OutputFiles files;
  files.Write(std::filesystem::canonical(path), [&](const ByteSink& sink) { sink(contents); });
  files.Commit();
}

std::vector<std::string> SafeFileNames(std::span<const std::string> names) {
  std::vector<std::string> files(names.size());
  std::map<std::string, int> uses;
  for (size_t i = 0; i < names.size(); ++i) {
    const bool is_safe = WithoutUnsafeCharacters(names[i]) == names[i];
    if (is_safe && uses.emplace(Lowered(names[i]), 1).second) files[i] = names[i];
  }
  for (size_t i = 0; i < names.size(); ++i) {
    if (!files[i].empty()) continue;
    const std::string stem = WithoutUnsafeCharacters(names[i]);
    files[i] = stem;
    while (!uses.emplace(Lowered(files[i]), 1).second) {
      files[i] = fmt::format("{}_{}", stem, ++uses[Lowered(stem)]);
    }
  }
  return files;
}

std::vector<std::string> SaveArrays(const std::filesystem::path& folder,
                                    std::span<const std::string> names,
                                    std::span<const Tensor> arrays) {
  std::vector<std::string> paths = SafeFileNames(names);
  OutputFiles files;
  for (size_t i = 0; i < arrays.size(); ++i) {
    paths[i] = folder / (paths[i] + ".npy");
    files.Write(paths[i], [&](const ByteSink& sink) { WriteNpy(arrays[i], sink); });
  }
  files.Commit();
  return paths;
}

}  // namespace shapewright::cli
