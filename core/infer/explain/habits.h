#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "core/infer/explain/trace.h"

namespace shapewright {

// Networks repeat themselves. A layer that is set up like no other is suspect, and an edit that
// makes it like others is likely what its author meant.
class Habits {
 public:
  explicit Habits(Tracer& tracer) : tracer_(tracer) {}

  // In the units of Knob::cost: negative where `after` looks more at home than `before`.
  double CostOfChange(NodeId node, const std::vector<Knob>& before, const std::vector<Knob>& after);

 private:
  struct Setting {
    const std::vector<Knob>* knobs;
    int count;
  };

  const std::vector<Setting>& SettingsOf(const std::string& op);

  Tracer& tracer_;
  std::map<std::string, std::vector<Setting>> settings_;  // By operator, found on first use.
};

}  // namespace shapewright
