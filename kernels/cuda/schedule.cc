#include "kernels/cuda/schedule.h"

#include <algorithm>
#include <array>
#include <iterator>
#include <map>

namespace shapewright::cuda {
namespace {

// For each stream, the last of its steps that something comes after, or -1.
struct Clock {
  void Join(const Clock& other) {
    for (int s = 0; s < kStreams; ++s) steps[s] = std::max(steps[s], other.steps[s]);
  }

  std::array<int64_t, kStreams> steps = Turn{}.after;
};

struct History {
  bool is_placed = false;
  Clock cleared;  // When its memory is free for it.
  Clock written;
  Clock touched;
};

class Scheduler {
 public:
  explicit Scheduler(const Plan& plan) : plan_(plan), buffers_(plan.buffers.size()) {}

  Turn Add(const Step& step) {
    History& output = buffers_[step.output.buffer];
    if (!std::exchange(output.is_placed, true)) output.cleared = Occupy(step.output.buffer);
    Clock needs = output.cleared;
    for (const Operand& input : step.inputs) needs.Join(buffers_[input.buffer].written);

    Turn turn = {ChooseStream(needs)};
    Clock& clock = streams_[turn.stream];
    for (int s = 0; s < kStreams; ++s) {
      if (needs.steps[s] > clock.steps[s]) turn.after[s] = needs.steps[s];
    }
    clock.Join(needs);
    clock.steps[turn.stream] = count_++;
    output.written.Join(clock);
    output.touched.Join(clock);
    for (const Operand& input : step.inputs) buffers_[input.buffer].touched.Join(clock);
    return turn;
  }

 private:
  // One whose last step it waits for anyway, else the one that has been idle longest.
  int ChooseStream(const Clock& needs) const {
    const auto merit = [&](int s) {
      const int64_t last = streams_[s].steps[s];
      return last >= 0 && needs.steps[s] == last ? last : -2 - last;
    };
    int best = 0;
    for (int s = 1; s < kStreams; ++s) best = merit(s) > merit(best) ? s : best;
    return best;
  }

  // Makes the buffer the owner of its bytes, and tells when the former owners were done.
  Clock Occupy(BufferId id) {
    const Buffer& buffer = plan_.buffers[id];
    Clock cleared;
    if (buffer.kind != Buffer::Kind::kArena) return cleared;
    const int64_t end = buffer.arena_offset + static_cast<int64_t>(buffer.bytes);
    const auto last = Split(end);
    const auto first = Split(buffer.arena_offset);
    for (auto owner = first; owner != last; ++owner) {
      if (owner->second != nullptr) cleared.Join(owner->second->touched);
    }
    first->second = &buffers_[id];
    owners_.erase(std::next(first), last);
    return cleared;
  }

  std::map<int64_t, const History*>::iterator Split(int64_t offset) {
    return owners_.emplace(offset, std::prev(owners_.upper_bound(offset))->second).first;
  }

  const Plan& plan_;
  std::vector<History> buffers_;
  std::map<int64_t, const History*> owners_ = {{0, nullptr}};  // Each up to the next offset.
  std::array<Clock, kStreams> streams_;
  int64_t count_ = 0;
};

}  // namespace

std::vector<Turn> Schedule(const Plan& plan) {
  Scheduler scheduler(plan);
  std::vector<Turn> turns;
  turns.reserve(plan.steps.size());
  for (const Step& step : plan.steps) turns.push_back(scheduler.Add(step));
  return turns;
}

}  // namespace shapewright::cuda
