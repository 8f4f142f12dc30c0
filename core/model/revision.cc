#include "core/model/revision.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace shapewright {
namespace {

constexpr size_t kContextLines = 3;

std::vector<std::string> SplitLines(std::string_view text) {
  std::vector<std::string> lines;
  while (!text.empty()) {
    const size_t length = std::min(text.find('\n'), text.size() - 1) + 1;
    lines.emplace_back(text.substr(0, length));
    text.remove_prefix(length);
  }
  return lines;
}

std::string Marked(char mark, const std::string& line) {
  return mark + line + (line.ends_with('\n') ? "" : "\n\\ No newline at end of file\n");
}

}  // namespace

Revision::Revision(std::string_view original)
    : original_(SplitLines(original)), revised_(original_) {}

void Revision::Apply(std::span<const TextEdit> edits) {
  for (auto edit = edits.rbegin(); edit != edits.rend(); ++edit) Apply(*edit);
}

void Revision::Apply(const TextEdit& edit) {
  size_t line = 0;
  size_t start = 0;
  while (line + 1 < revised_.size() && start + revised_[line].size() <= edit.span.begin) {
    start += revised_[line++].size();
  }
  std::string& text = revised_[line];
  for (size_t next = line + 1; next < revised_.size() && start + text.size() <= edit.span.end;
       ++next) {
    text += std::exchange(revised_[next], "");
  }
  text.replace(edit.span.begin - start, edit.span.end - edit.span.begin, edit.text);
}

// `growth` counts the lines that the hunks so far have added.
std::string Revision::Hunk(size_t first, size_t end, ptrdiff_t& growth) const {
  std::string body;
  std::string added;
  size_t new_count = 0;
  for (size_t line = first; line < end; ++line) {
    const std::vector<std::string> lines = SplitLines(revised_[line]);
    new_count += lines.size();
    if (IsChanged(line)) {
      body += Marked('-', original_[line]);
      for (const std::string& text : lines) added += Marked('+', text);
    } else {
      body += std::exchange(added, "") + Marked(' ', original_[line]);
    }
  }
  const ptrdiff_t new_first = static_cast<ptrdiff_t>(first) + growth;
  growth += static_cast<ptrdiff_t>(new_count) - static_cast<ptrdiff_t>(end - first);
  return fmt::format("@@ -{},{} +{},{} @@\n{}{}", first + 1, end - first, new_first + 1, new_count,
                     body, added);
}

std::string Revision::Diff(std::string_view file_name) const {
  std::string hunks;
  ptrdiff_t growth = 0;
  for (size_t line = 0; line < original_.size(); ++line) {
    if (!IsChanged(line)) continue;
    const size_t first = line - std::min(line, kContextLines);
    for (size_t next = line + 1; next < std::min(original_.size(), line + 2 * kContextLines + 2);
         ++next) {
      if (IsChanged(next)) line = next;
    }
    hunks += Hunk(first, std::min(original_.size(), line + kContextLines + 1), growth);
  }
  return hunks.empty() ? "" : fmt::format("--- {0}\n+++ {0}\n{1}", file_name, hunks);
}

}  // namespace shapewright
