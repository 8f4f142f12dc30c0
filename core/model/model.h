#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/formats/file.h"
#include "core/graph/diagnostic.h"
#include "core/graph/graph.h"
#include "core/graph/tensor.h"
#include "core/infer/inference.h"
#include "core/infer/valid_sizes.h"
#include "core/report/report.h"
#include "core/report/story.h"
#include "core/script/script.h"

namespace shapewright {

struct OpenOptions {
  std::optional<File> params{};  // A .params or an .npz.
  // The rest are for a script, as in ScriptOptions.
  std::string call{};
  std::shared_ptr<const ScriptRunner> runner{};
  uint64_t seed = 0;
  ScriptLimits limits{};
  std::vector<File> earlier{};
};

// A script stopped for a reason other than a conflict.
class ScriptError : public Error {
 public:
  ScriptError(Diagnostic diagnostic, std::string printed)
      : Error(std::move(diagnostic)),
        printed_(std::make_shared<const std::string>(std::move(printed))) {}

  const std::string& printed() const { return *printed_; }

 private:
  std::shared_ptr<const std::string> printed_;  // Shared, so that copying cannot throw.
};

// A model's graph for some input shapes, before inference. A script's may depend on them.
struct Built {
  // Throws Error unless exactly one tensor or one-output layer has this name.
  TensorStory Why(std::string_view tensor) const;

  std::shared_ptr<const Graph> graph;  // Never null. After a conflict, the part that has it.
  Given given;                         // What to infer the graph with, the weights included.
  std::string printed{};
  std::optional<Diagnostic> conflict{};  // One that stopped the script.
  Given asked{};                         // What the script was run with.
  StatementTensors statements{};         // Where they were asked for.
};

// A model at some input shapes, and its reports.
struct Analysis : ReportContext {
  std::string Table(Colour colour = Colour::kNone) const {
    return TableReport(*graph, inference, *this, colour);
  }
  std::string Markdown() const { return MarkdownReport(*graph, inference, *this); }
  std::string Csv() const { return CsvReport(*graph, inference, *this); }
  std::string Json() const { return JsonReport(*graph, inference, *this); }
  std::string Dot() const { return DotReport(*graph, inference, *this); }

  std::shared_ptr<const Graph> graph;  // Never null.
  Inference inference;
};

// A network as a user hands it over, with its weights if any. All that the front ends share is here
// and in binder.h, which alone links the executor. Bad input throws Error. Copies are cheap.
class Model {
 public:
  // A symbol JSON or a script, told apart by content.
  static Model Open(const File& file, const OpenOptions& options = {});
  // A script without weights. It links no reader of files.
  static Model OpenScript(const File& file, const OpenOptions& options = {});

  const TensorMap& params() const;
  // Of the weights' file; empty without one.
  const std::string& params_name() const;

  // A script runs each time, since shapes apply while it runs. The result's `given` points into
  // this model.
  Built Build(Given given = {}, bool logs_statements = false) const;

  // Conflicts are returned in `inference.errors`, with their causes and fixes. Weights that fit the
  // graph at no input shape are bad input, and missing ones are a warning.
  Analysis Infer(Given given = {}) const { return Analyze(Build(std::move(given))); }
  Analysis Analyze(const Built& built) const;
  // Conflicts have no causes or fixes, and the weights are not checked. It links none of that code.
  Analysis AnalyzePlainly(const Built& built) const;

  // As the function of that name. A value that `given` has for the size is passed over.
  ValidSizes FindValidSizes(Given given, const std::string& name, Range range, int64_t near) const;

  // The text of the script or the symbol JSON.
  std::string_view text() const;
  // Whether the fix has edits, and they are to that text and not to the call.
  bool CanEdit(const Fix& fix) const;
  // The model with a fix's edits made, to its text, its call or an earlier script.
  Model Edited(const Fix& fix) const;

 private:
  struct Contents;
  explicit Model(std::shared_ptr<const Contents> contents) : contents_(std::move(contents)) {}

  Analysis Conclude(const Built& built, Inference inference) const;
  std::optional<Graph> Rebuild(const Built& built, const Fix& fix) const;

  std::shared_ptr<const Contents> contents_;
};

}  // namespace shapewright
