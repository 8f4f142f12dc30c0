#include "core/graph/diagnostic.h"

#include <algorithm>
#include <cctype>
#include <numeric>
#include <utility>

namespace shapewright {
namespace {

std::string OneLine(const Diagnostic& diagnostic) {
  const std::string place = ToString(diagnostic.location);
  return place.empty() ? diagnostic.message : place + ": " + diagnostic.message;
}

// Edit distance that ignores case and counts a swap of neighbours as one edit.
size_t TypoDistance(std::string_view a, std::string_view b) {
  const auto same = [&](size_t i, size_t j) {
    return std::tolower(static_cast<unsigned char>(a[i])) ==
           std::tolower(static_cast<unsigned char>(b[j]));
  };
  std::vector<size_t> older(b.size() + 1);
  std::vector<size_t> last(b.size() + 1);
  std::vector<size_t> row(b.size() + 1);
  std::iota(last.begin(), last.end(), 0);
  for (size_t i = 0; i < a.size(); ++i) {
    row[0] = i + 1;
    for (size_t j = 0; j < b.size(); ++j) {
      row[j + 1] = std::min({last[j + 1] + 1, row[j] + 1, last[j] + (same(i, j) ? 0 : 1)});
      if (i > 0 && j > 0 && same(i, j - 1) && same(i - 1, j)) {
        row[j + 1] = std::min(row[j + 1], older[j - 1] + 1);
      }
    }
    older.swap(last);
    last.swap(row);
  }
  return last.back();
}

}  // namespace

Error::Error(Diagnostic diagnostic)
    : std::runtime_error(OneLine(diagnostic)),
      diagnostic_(std::make_shared<const Diagnostic>(std::move(diagnostic))) {}

Error::Error(std::string code, std::string message, Location location)
    : Error(Diagnostic{.code = std::move(code),
                       .message = std::move(message),
                       .location = std::move(location)}) {}

std::string DidYouMean(std::string_view name, std::span<const std::string_view> known) {
  constexpr size_t kLongestTyped = 200;  // The distance is quadratic.
  if (name.size() > kLongestTyped) return "";
  size_t least = std::max<size_t>(name.size() / 3, 1) + 1;
  std::string_view nearest;
  for (const std::string_view candidate : known) {
    if (candidate.size() >= name.size() + least || name.size() >= candidate.size() + least)
      continue;
    if (const size_t distance = TypoDistance(name, candidate); distance < least) {
      least = distance;
      nearest = candidate;
    }
  }
  return nearest.empty() ? "" : "; did you mean `" + std::string(nearest) + "`?";
}

std::string DidYouMean(std::string_view name, std::span<const std::string> known) {
  return DidYouMean(name, std::vector<std::string_view>(known.begin(), known.end()));
}

}  // namespace shapewright
