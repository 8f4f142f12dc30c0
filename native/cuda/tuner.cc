#include "native/cuda/tuner.h"

#include <algorithm>
#include <limits>

#include "core/graph/diagnostic.h"
#include "kernels/cuda/ways.h"
#include "native/cuda/rehearsal.h"

namespace shapewright::cuda {
namespace {

Fingerprint KeyOf(const Step& step) {
  Fingerprint print;
  print.Add(step.primitive);
  const auto add = [&](Operand operand) {
    operand.offset %= kVectorBytes;
    print.Add(operand).Add(operand.is_constant ? 1 : 0);
  };
  add(step.output);
  for (const Operand& input : step.inputs) add(input);
  return print;
}

// Zeros would take less power, and so run faster, than real numbers do.
void FillWithNoise(const Target& target, std::span<std::byte> memory) {
  const auto address = reinterpret_cast<int64_t>(memory.data());
  const int64_t skipped = RoundUp(address, sizeof(float)) - address;
  const int64_t count = (std::ssize(memory) - skipped) / int64_t{sizeof(float)};
  if (count <= 0) return;
  using Body = DrawBlocks<float>;
  const Body body = {{target.seed, 0}, reinterpret_cast<float*>(address + skipped), count, false};
  target.device->Launch({AllBodies::PositionOf<Body>(), &body, DivideUp(count, Body::kCount), 1});
}

// As part of a graph, since a launch by itself takes longer than many steps do.
double Measure(Device& device, Rehearsal& rehearsal, double best) {
  constexpr double kLaunchMicroseconds = 40;
  constexpr double kEnoughMicroseconds = 400;
  constexpr int kRounds = 3;
  const auto run = [&] { rehearsal.Run(); };
  run();
  const double alone = device.Time(run);
  if (alone > 2 * best + kLaunchMicroseconds && alone > kEnoughMicroseconds) return alone;
  const int repeats = std::clamp(static_cast<int>(kEnoughMicroseconds / (alone + 1)), 1, 12);
  const Turn turn;
  const std::unique_ptr<Recording> recording = device.Record({&turn, 1}, [&](size_t) {
    for (int i = 0; i < repeats; ++i) run();
  });
  const auto replay = [&] { recording->Replay(); };
  double least = std::numeric_limits<double>::infinity();
  for (int round = 0; round < kRounds && (round == 0 || least < 1.25 * best); ++round) {
    replay();  // Keeps the device busy while the timed one is queued.
    least = std::min(least, device.Time(replay) / repeats);
  }
  return least;
}

// Tuning is optional, so it does not fail for want of memory.
void UnlessMemoryIsShort(auto work) {
  try {
    work();
  } catch (const Error& error) {
    if (error.diagnostic().code != "out-of-memory") throw;
  }
}

}  // namespace

void Tuner::Time(const Step& step) {
  const auto [entry, is_new] = times_.try_emplace(KeyOf(step));
  if (!is_new) return;
  std::vector<WayTime>& times = entry->second;
  UnlessMemoryIsShort([&] {
    Rehearsal rehearsal(step, target_);
    for (size_t i = 0; i < step.inputs.size(); ++i) FillWithNoise(target_, rehearsal.MemoryOf(i));
    double best = std::numeric_limits<double>::infinity();
    for (const Way& way : WaysOf(step, target_)) {
      UnlessMemoryIsShort([&] {
        if (way.is_last_resort || !rehearsal.Prepare(way)) return;
        times.push_back({way.name, Measure(*target_.device, rehearsal, best)});
        best = std::min(best, times.back().microseconds);
      });
    }
  });
  std::ranges::stable_sort(times, {}, &WayTime::microseconds);
}

std::span<const WayTime> Tuner::TimesOf(const Step& step) const {
  const auto known = times_.find(KeyOf(step));
  return known != times_.end() ? known->second : std::span<const WayTime>();
}

}  // namespace shapewright::cuda
