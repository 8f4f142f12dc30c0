#pragma once

#include <gtest/gtest.h>

#include <memory>
#include <string>
#include <vector>

#include "core/runtime/backend.h"

namespace shapewright {

// "reference", "cpu" and, where there are threads, "cpu_threads".
std::vector<std::string> BackendNames();
std::shared_ptr<Backend> MakeBackend(const std::string& name);

// The base of a suite whose tests run on each back end.
class BackendTest : public testing::TestWithParam<std::string> {
 protected:
  static std::shared_ptr<Backend> backend() { return MakeBackend(GetParam()); }
};

}  // namespace shapewright

#define INSTANTIATE_FOR_BACKENDS(suite)                                                     \
  INSTANTIATE_TEST_SUITE_P(Backends, suite, testing::ValuesIn(shapewright::BackendNames()), \
                           [](const auto& info) { return info.param; })
