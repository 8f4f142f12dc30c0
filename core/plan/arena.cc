#include "core/plan/arena.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <set>
#include <utility>
#include <vector>

#include "core/graph/diagnostic.h"

namespace shapewright {
namespace {

constexpr int64_t kMostBytes = int64_t{1} << 60;  // Keeps every sum here within 64 bits.

// Best fit among the gaps below the top. Reusing a gap also reuses the cache lines that held it.
class FreeSpace {
 public:
  int64_t peak() const { return peak_; }

  int64_t Take(int64_t bytes) {
    const auto fit = by_size_.lower_bound({bytes, 0});
    if (fit == by_size_.end()) {
      top_ += bytes;
      peak_ = std::max(peak_, top_);
      return top_ - bytes;
    }
    const auto [size, offset] = *fit;
    RemoveGap(by_offset_.find(offset));
    if (size > bytes) AddGap(offset + bytes, size - bytes);
    return offset;
  }

  void Give(int64_t offset, int64_t bytes) {
    if (const auto after = by_offset_.find(offset + bytes); after != by_offset_.end()) {
      bytes += RemoveGap(after);
    }
    if (const auto after = by_offset_.lower_bound(offset); after != by_offset_.begin()) {
      if (const auto before = std::prev(after); before->first + before->second == offset) {
        offset = before->first;
        bytes += RemoveGap(before);
      }
    }
    if (offset + bytes == top_) {
      top_ = offset;
    } else {
      AddGap(offset, bytes);
    }
  }

 private:
  void AddGap(int64_t offset, int64_t bytes) {
    by_offset_.emplace(offset, bytes);
    by_size_.emplace(bytes, offset);
  }

  int64_t RemoveGap(std::map<int64_t, int64_t>::iterator gap) {
    const int64_t bytes = gap->second;
    by_size_.erase({bytes, gap->first});
    by_offset_.erase(gap);
    return bytes;
  }

  std::map<int64_t, int64_t> by_offset_;
  std::set<std::pair<int64_t, int64_t>> by_size_;
  int64_t top_ = 0;
  int64_t peak_ = 0;
};

int64_t AlignedSize(const Buffer& buffer, int64_t alignment) {
  const int64_t bytes = std::min(static_cast<int64_t>(buffer.bytes), kMostBytes);
  return (bytes + alignment - 1) / alignment * alignment;
}

}  // namespace

void PlaceInArena(Plan& plan, ArenaRules rules) {
  std::vector<const Step*> last_uses(plan.buffers.size());
  for (const Step& step : plan.steps) {
    for (const Operand& input : step.inputs) last_uses[input.buffer] = &step;
    last_uses[step.output.buffer] = &step;
  }

  FreeSpace space;
  std::vector<bool> placed(plan.buffers.size());
  for (const Step& step : plan.steps) {
    Buffer& written = plan.buffers[step.output.buffer];
    if (written.kind == Buffer::Kind::kArena && !placed[step.output.buffer]) {
      written.arena_offset = space.Take(AlignedSize(written, rules.alignment));
      placed[step.output.buffer] = true;
      if (space.peak() >= kMostBytes) {
        throw Error("size-overflow", "the network's tensors are too large to address");
      }
    }
    if (std::cmp_less(&step - plan.steps.data(), rules.lag)) continue;
    const Step& done = *(&step - rules.lag);
    const auto release_if_done = [&](BufferId id) {
      if (!placed[id] || last_uses[id] != &done) return;
      space.Give(plan.buffers[id].arena_offset, AlignedSize(plan.buffers[id], rules.alignment));
      placed[id] = false;
    };
    for (const Operand& input : done.inputs) release_if_done(input.buffer);
    release_if_done(done.output.buffer);
  }
  plan.arena_bytes = space.peak();
}

}  // namespace shapewright
