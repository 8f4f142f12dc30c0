#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/formats/file.h"
#include "core/graph/tensor.h"

namespace shapewright::cli {

// A regular file is mapped, so that weights are never copied and only those used are read. "-" is
// standard input. Throws Error.
File ReadFile(const std::string& path);

// Files that appear whole and together, or not at all. Its methods throw Error.
class OutputFiles {
 public:
  OutputFiles() = default;
  OutputFiles(const OutputFiles&) = delete;
  OutputFiles& operator=(const OutputFiles&) = delete;
  ~OutputFiles();

  // Makes the folder where it is missing. Nothing is at `path` until Commit, and a file that is
  // there already passes on its permissions.
  void Write(const std::filesystem::path& path, const std::function<void(const ByteSink&)>& write);
  void Commit();

 private:
  struct Staged {
    std::filesystem::path temporary;
    std::filesystem::path destination;
  };
  std::vector<Staged> staged_;
};

// Replaces the contents of a regular file, or of the one that a link leads to, whole or not at all.
void RewriteFile(const std::string& path, std::string_view contents);

// For each name, a file name that stays in its folder and differs from the others, also where the
// file system ignores case. A name that is such a one already is kept.
std::vector<std::string> SafeFileNames(std::span<const std::string> names);

// Writes NAME.npy for each, under safe names and together, and gives the paths.
std::vector<std::string> SaveArrays(const std::filesystem::path& folder,
                                    std::span<const std::string> names,
                                    std::span<const Tensor> arrays);

}  // namespace shapewright::cli
