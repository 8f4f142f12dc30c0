#pragma once

#include <gtest/gtest.h>

#include <memory>
#include <string>
#include <vector>

#include "core/runtime/backend.h"

namespace shapewright {

// "reference", "cpu" and, natively, "cpu_threads", "cuda" and "cuda_on_host".
std::vector<std::string> BackendNames();
std::shared_ptr<Backend> MakeBackend(const std::string& name);
// For a fixture's SetUp.
void SkipWithout(const std::string& backend);

// The base of a suite whose tests run on each back end.
class BackendTest : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override { SkipWithout(GetParam()); }
  static std::shared_ptr<Backend> backend() { return MakeBackend(GetParam()); }
};

}  // namespace shapewright

#define INSTANTIATE_FOR_BACKENDS(suite)                                                     \
  INSTANTIATE_TEST_SUITE_P(Backends, suite, testing::ValuesIn(shapewright::BackendNames()), \
                           [](const auto& info) { return info.param; })
