#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "core/model/binder.h"
#include "core/plan/arena.h"
#include "core/primitives/functions.h"
#include "kernels/cuda/narrow.h"
#include "kernels/cuda/schedule.h"
#include "kernels/reference/reference_backend.h"
#include "tests/cuda/devices.h"
#include "tests/support/backends.h"
#include "tests/support/programs.h"

namespace shapewright::cuda {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

// Each kind of layer, and each kind of neighbour that a product can have.
constexpr const char* kNetwork = R"(import mxnet as mx
def conv(x, filters, size, stride=1, groups=1):
    return mx.sym.BatchNorm(mx.sym.Convolution(x, num_filter=filters, kernel=(size, size),
        stride=(stride, stride), pad=(size // 2, size // 2), num_group=groups))
x = mx.sym.var('data', shape=(2, 3, 20, 20))
x = mx.sym.Pooling(conv(x, 32, 5).relu(), kernel=(3, 3), stride=(2, 2))
x = (x + conv(conv(x, 32, 3).relu(), 32, 3)).relu()
wide = conv(mx.sym.clip(conv(x, 48, 1), 0, 6), 48, 3, groups=48).tanh()
up = mx.sym.Deconvolution(conv(x, 8, 3, 2), num_filter=8, kernel=(3, 3), stride=(2, 2), pad=(1, 1))
x = mx.sym.concat(wide, mx.sym.Pooling(x, (3, 3), 'avg', pad=(1, 1)), mx.sym.LeakyReLU(up), conv(x, 8, 1))
steps = conv(x, 16, 1).reshape((0, 0, -1)).transpose((2, 0, 1))
start = mx.sym.zeros((1, 2, 12))
steps = mx.sym.RNN(steps, state=start, state_cell=start, mode='lstm', state_size=12, num_layers=1)
scores = mx.sym.FullyConnected(mx.sym.Pooling(x, global_pool=True, pool_type='avg'), num_hidden=20)
net = mx.sym.Group([scores, scores.softmax(), steps, wide, mx.sym.batch_dot(steps, steps, transpose_b=True)])
)";

Executor BindScript(const std::string& script, std::shared_ptr<Backend> backend) {
  return Binder(Model::Open({"net.py", script}), std::move(backend), {.seed = 1}).Bind(Given{});
}

// The greatest difference in any output, as a share of that output's scale.
double ErrorOf(std::span<const Tensor> actual, std::span<const Tensor> expected) {
  double worst = 0;
  for (size_t i = 0; i < expected.size(); ++i) {
    const std::vector<double> got = ElementsOf(actual[i]);
    const std::vector<double> wanted = ElementsOf(expected[i]);
    const double scale =
        std::abs(std::ranges::max(wanted, {}, [](double x) { return std::abs(x); }));
    for (size_t j = 0; j < got.size(); ++j) {
      const double error = std::abs(got[j] - wanted[j]) / scale;
      worst = std::max(worst, std::isnan(error) ? INFINITY : error);
    }
  }
  return worst;
}

class CudaBackend : public BackendTest {
 protected:
  static std::shared_ptr<DeviceBackend> With(const CudaOptions& options) {
    return MakeNamedBackend(GetParam(), options);
  }
};

TEST_P(CudaBackend, IsAsExactAsItsPrecisionBeforeAndAfterTuning) {
  struct Row {
    Precision precision;
    double least;  // A precision that is asked for is used.
    double most;
  };
  Executor reference = BindScript(kNetwork, MakeReferenceBackend());
  const std::span<const Tensor> expected = reference.Forward();
  for (const auto& [precision, least, most] :
       {Row{Precision::kFloat32, 0, 2e-5}, Row{Precision::kTf32, 0, 1e-2},
        Row{Precision::kFloat16, 1e-4, 1e-2}, Row{Precision::kBfloat16, 1e-3, 8e-2}}) {
    Executor executor = BindScript(kNetwork, With({.precision = precision}));
    for (const char* when : {"untuned", "tuned"}) {
      EXPECT_THAT(ErrorOf(executor.Forward(), expected),
                  testing::AllOf(testing::Ge(least), testing::Le(most)))
          << when << " at precision " << static_cast<int>(precision);
      executor.Tune();
    }
  }
}

TEST_P(CudaBackend, RunsWithoutCapturingAGraph) {
  Executor reference = BindScript(kNetwork, MakeReferenceBackend());
  Executor executor = BindScript(kNetwork, With({.captures = false}));
  EXPECT_LT(ErrorOf(executor.Forward(), reference.Forward()), 1e-4);
}

TEST_P(CudaBackend, KeepsIndicesExactAtLowPrecision) {
  const std::string script = R"(import mxnet as mx
ids = mx.sym.arange(3001, 3004)
sums = mx.sym.FullyConnected(mx.sym.var('data', shape=(1, 4)), num_hidden=3)
net = mx.sym.concat(sums, ids.reshape((1, 3)) + sums * 0).slice_axis(axis=1, begin=3, end=6) + 1
)";
  Executor executor = BindScript(script, With({.precision = Precision::kBfloat16}));
  EXPECT_THAT(ElementsOf(executor.Forward()[0]), ElementsAre(3002, 3003, 3004));
}

TEST_P(CudaBackend, TunesOnceShapesRecur) {
  Binder binder(Model::Open({"net.py", kNetwork}), With({.tunes_after = 2}), {.seed = 1});
  Executor first = binder.Bind(Given{});
  const Tensor before = first.Forward()[0].Clone();
  Executor second = binder.Bind(Given{});
  second.Forward();
  EXPECT_TRUE(OnDevice(second).TimesOf(0).empty());
  second.Forward();
  EXPECT_FALSE(OnDevice(second).TimesOf(0).empty());
  EXPECT_LT(ErrorOf(first.Forward(), {&before, 1}), 2e-5) << "the other executor follows";
}

TEST_P(CudaBackend, LeavesInputsAndOutputsOnTheDevice) {
  const std::string script = R"(import mxnet as mx
net = mx.sym.var('data', shape=(5,)) * 2 + mx.sym.random_uniform(shape=(5,)))";
  const std::shared_ptr<DeviceBackend> backend = With({});
  Executor executor = BindScript(script, backend);
  Executor reference = BindScript(script, MakeReferenceBackend());
  OnDevice on_device(executor);
  const Tensor input = Counting({5});
  backend->device().Copy(on_device.input(0), input.bytes().data(), input.bytes().size());
  for (int round = 0; round < 3; ++round) {
    Tensor output(DType::kFloat32, {5});
    on_device.Launch();
    backend->device().Copy(output.mutable_bytes().data(), on_device.output(0),
                           output.bytes().size());
    on_device.Wait();
    EXPECT_EQ(ElementsOf(output), ElementsOf(reference.Forward({{"data", input}})[0]));
  }
  EXPECT_THROW(OnDevice{reference}, Error);
}

INSTANTIATE_TEST_SUITE_P(Backends, CudaBackend, testing::Values("cuda", "cuda_on_host"),
                         [](const auto& info) { return info.param; });

class Gpu : public BackendTest {};

TEST_P(Gpu, SaysHowManyBytesItLacksAndGoesOn) {
  const std::string huge = R"(import mxnet as mx
x = mx.sym.var('data', shape=(1000000, 1))
net = mx.sym.dot(x, x, transpose_b=True).sum())";
  const std::shared_ptr<Backend> gpu = backend();
  EXPECT_THAT([&] { BindScript(huge, gpu); },
              ThrowsMessage<Error>(testing::ContainsRegex("4[0-9]{12} more bytes are needed")));
  Executor small = BindScript("import mxnet as mx\nnet = mx.sym.ones(2) + 1", gpu);
  EXPECT_THAT(ElementsOf(small.Forward()[0]), ElementsAre(2, 2));
}

TEST_P(Gpu, IsChosenWithItsStream) {
  EXPECT_THAT([] { MakeCudaBackend({.device = 999}); },
              ThrowsMessage<Error>(HasSubstr("there is no GPU 999")));
  Executor reference = BindScript(kNetwork, MakeReferenceBackend());
  void* const default_stream = nullptr;
  for (void* const stream : {MakeNamedBackend("cuda")->device().stream, default_stream}) {
    Executor executor = BindScript(kNetwork, MakeCudaBackend({.stream = stream}));
    EXPECT_EQ(OnDevice(executor).stream(), stream);
    EXPECT_LT(ErrorOf(executor.Forward(), reference.Forward()), 2e-5);
  }
}

TEST_P(Gpu, CountsPastTwoBillionElements) {
  if (MakeNamedBackend("cuda")->device().memory_bytes < size_t{24} << 30) {
    GTEST_SKIP() << "this needs 24 GiB";
  }
  const std::string script = R"(import mxnet as mx
x = mx.sym.var('data', shape=(50000, 1))
net = mx.sym.broadcast_add(x, x.transpose()).max(axis=1))";
  Executor executor = BindScript(script, backend());
  const std::vector<double> maxima =
      ElementsOf(executor.Forward({{"data", Counting({50000, 1})}})[0]);
  for (size_t row = 0; row < maxima.size(); ++row) ASSERT_EQ(maxima[row], row + 49999);
}

INSTANTIATE_TEST_SUITE_P(Backends, Gpu, testing::Values("cuda"),
                         [](const auto& info) { return info.param; });

// Two branches of two products each, and their sum.
Plan Fork() {
  TestProgram program;
  const Value x = program.Input(Counting({8, 8}));
  const auto dense = [&](Value rows) { return MatMul(rows, program.Weight(Counting({8, 8}))); };
  const Value left = dense(dense(x));
  program.Output(left * dense(dense(x)));
  return MakePlan(program.program);
}

TEST(CudaSchedule, RunsBranchesSideBySideUnlessTheyShareMemory) {
  Plan plan = Fork();
  const auto waits = [&](size_t step) { return std::ranges::max(Schedule(plan)[step].after); };
  EXPECT_EQ(Schedule(plan)[2].stream, Schedule(plan)[1].stream);
  PlaceInArena(plan, {.lag = 4});
  std::vector<int> streams;
  for (const Turn& turn : Schedule(plan)) streams.push_back(turn.stream);
  EXPECT_THAT(streams, ElementsAre(0, 0, 1, 1, 1));
  EXPECT_EQ(waits(2), -1);
  EXPECT_EQ(waits(4), 1);
}

TEST(CudaNarrowing, ConvertsOnlyAtTheEdges) {
  Plan plan = Fork();
  NarrowProducts(plan, DType::kFloat16);
  std::vector<std::string> steps;
  for (const Step& step : plan.steps) {
    steps.push_back(fmt::format("{} {}", NameOf(step.primitive), NameOf(step.output.dtype)));
  }
  EXPECT_THAT(steps, ElementsAre("copy float16", "matmul float16", "matmul float16", "copy float16",
                                 "matmul float16", "matmul float16", "map float32"));
  EXPECT_EQ(plan.constant_steps.size(), 4);
}

}  // namespace
}  // namespace shapewright::cuda
